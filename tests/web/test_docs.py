"""The JavaScript in the docs runs."""

import re

from tests.support.server import ROOT

RUN_MODULE = "(code) => import(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })))"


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
