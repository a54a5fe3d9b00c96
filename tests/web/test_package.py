"""The npm package, installed from its packed file in a project outside the checkout."""

import json
import subprocess

import rollwright
from tests.support.browser import program
from tests.support.server import ROOT

PROGRAM = """
import { type Character, createClient, RollwrightError, roll } from "@rollwright/client";

const client = createClient({ url: "URL" });
const { session } = await client.rollCharacter({ system: "gist", seed: "tavern" });
const character: Character = session.character;
console.log(character.sheet.scores.map(({ base }) => base).join(" "));
console.log(roll("3d1000", { seed: 42 }).total);

const { room } = await client.openRoom({ system: "gist", seats: ["North"] });
console.log((await client.verifyRoom(room.id)).faults.length);

// @ts-expect-error A score is a number.
await client.lookup({ system: "gist", attribute: "mind", score: "high" }).catch((error) => {
  console.log(error instanceof RollwrightError && !error.isPassing);
});
const part = await client.system({ id: "gist" }, { fields: "id" });
// @ts-expect-error Any field may have been left out.
part.id.length;
try {
  createClient();
} catch (error) {
  console.log((error as Error).message.includes("url"));
}
"""


def test_a_strict_typescript_project_uses_the_packed_file(server, tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    npm = program("npm")
    packed = run(ROOT / "scripts/pack-client", tmp_path).strip()
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.ts").write_text(PROGRAM.replace("URL", server.url))
    run(npm, "install", "--prefer-offline", "--no-audit", "--no-fund", packed)
    options = ["--strict", "--module", "nodenext", "--target", "es2022", "--skipDefaultLibCheck"]
    run(ROOT / "web/node_modules/.bin/tsc", *options, "main.ts")
    assert run("node", "main.js").splitlines() == ["6 5 9 12", "818", "0", "true", "true"]


def test_the_package_has_the_services_version():
    package = json.loads((ROOT / "web/client/package.json").read_text())
    assert package["version"] == rollwright.__version__
