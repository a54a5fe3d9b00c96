"""The JavaScript in the docs runs, the plugins' against mocks of their hosts."""

import json
import re
from urllib.parse import quote

from tests.support.server import ROOT, scores_of

RUN_MODULE = "(code) => import(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })))"
FOUNDRY = """async (macro) => {
    const messages = [];
    const hosts = {
        Handlebars: { escapeExpression: (text) => new Option(text).innerHTML },
        ChatMessage: { getSpeaker: () => ({}), create: async (data) => messages.push(data) },
        Roll: {
            fromData(data) {
                if (data.class !== "Roll" || !data.evaluated) throw new Error("Not a rolled Roll");
                const results = data.terms.flatMap((term) => term.results ?? []);
                return results.reduce((sum, die) => sum + (die.active ? die.result : 0), 0);
            },
        },
    };
    await new (async () => {}).constructor(...Object.keys(hosts), macro)(...Object.values(hosts));
    return messages;
}"""
OWLBEAR = """
const listeners = {};
export default {
    onReady: (callback) => callback(),
    player: { getName: async () => "North", setMetadata: async (data) => (window.kept = data) },
    notification: { show: async (text) => (window.shown = text) },
    broadcast: {
        onMessage: (channel, callback) => (listeners[channel] = callback),
        sendMessage: async (channel, data, { destination }) =>
            destination === "ALL" && listeners[channel]({ data }),
    },
};"""


def examples(name, server):
    text = (ROOT / "docs" / name).read_text().replace("http://localhost:8000", server.url)
    return re.findall(r"```js\n(.*?)```", text, re.DOTALL)


def test_the_clients_examples_print_what_they_say(plugin, server, visit):
    visit.expect_errors("422")
    plugin.evaluate(
        "() => { window.printed = []; console.log = (text) => printed.push(String(text)); }"
    )
    codes = examples("client.md", server)
    for code in codes:
        plugin.evaluate(RUN_MODULE, code)
    promised = re.findall(r"console\.log.*// (.*)", "".join(codes))
    assert promised
    assert plugin.evaluate("printed") == promised


def test_the_foundry_macro(plugin, server):
    macro, _ = examples("plugins.md", server)
    (message,) = plugin.evaluate(FOUNDRY, macro)
    assert len(message["rolls"]) == 8
    assert list(map(int, re.findall(r"\d+", message["flavor"]))) == message["rolls"]


def test_the_owlbear_extension(visit, other_origin, server):
    _, script = examples("plugins.md", server)
    page = visit(other_origin)
    imports = {"imports": {"@owlbear-rodeo/sdk": f"data:text/javascript,{quote(OWLBEAR)}"}}
    page.add_script_tag(type="importmap", content=json.dumps(imports))
    page.evaluate("document.body.innerHTML = '<button id=roll>Roll</button>'")
    page.evaluate(RUN_MODULE, script)
    page.click("#roll")
    shown = page.wait_for_function("window.shown").json_value()
    (receipt,) = page.evaluate("kept").values()
    scores = scores_of(server.rest.replay(receipt=receipt))
    assert shown == "North rolled shape {}, agility {}, mind {}, soul {}".format(*scores)
