"""Small requests that ask for great work. Tests check the refusals; a drill times them."""


def aliases(field, count):
    return " ".join(f"a{number}: {field}" for number in range(count))


def _multiplied():
    levels = [("Query", "systems"), ("GameSystem", "attributes"), ("Attribute", "table")]
    levels += [("AttributeScore", "modifiers")]
    fragments = [
        f"fragment F{at} on {type_} {{ {aliases(f'{field} {{ ...F{at + 1} }}', 12)} }}"
        for at, (type_, field) in enumerate(levels)
    ]
    return "{ ...F0 } " + " ".join(fragments) + " fragment F4 on ModifierValue { text note }"


def _doubled(count):
    fragments = (
        f"fragment F{n} on __Type {{ a: ofType {{ ...F{n + 1} }} b: ofType {{ ...F{n + 1} }} }}"
        for n in range(count)
    )
    last = f"fragment F{count} on __Type {{ name }}"
    return '{ __type(name: "Die") { ...F0 } } ' + " ".join(fragments) + last


def _mutation(field, count=1):
    return f"mutation {{ {aliases(field, count)} }}"


_TABLES = "systems { attributes { table { modifiers { text note } } } }"
_TABLES_FRAGMENT = _TABLES.replace("systems", "fragment T on GameSystem")
_OUTCOMES = aliases("outcomes { fraction }", 500)
_LONG = "a" * 200_000
_LONG_FRAGMENT = f"fragment L on GameSystem {{ {_LONG}: id }}"
_DICE = "{ rolls { dice { face } } }"

BOMBS = {
    "fragments that multiply": _multiplied(),
    "fragments that double": _doubled(40),
    "aliased tables": f"{{ {aliases('systems { ...T }', 400)} }} {_TABLES_FRAGMENT}",
    "one field 800 times": "{" + 'system(id: "gist") { id } ' * 800 + "}",
    "too many tokens": f"{{ {aliases('__typename', 9000)} }}",
    "deep selections": "{ a " * 3000 + "}" * 3000,
    "deep values": "{ system(id: " + "[" * 3000 + "]" * 3000 + ") { id } }",
    "a long alias": "{" + _TABLES.replace("text", "a" * 100_000 + ": text") + "}",
    "a long alias of outcomes": f'{{ odds(formula: "d999") {{ outcomes {{ {_LONG}: total }} }} }}',
    "a long alias of dice": _mutation(
        f'rollDice(formula: "1000d6") {{ roll {{ dice {{ {_LONG}: face }} }} }}'
    ),
    "a long alias in a fragment": f"{{ {aliases('systems { ...L }', 900)} }} {_LONG_FRAGMENT}",
    "aliased introspection": f"{{ {aliases('__schema { types { fields { name } } }', 500)} }}",
    "aliased odds": "{" + aliases('odds(formula: "100d100") { mean }', 300) + "}",
    "aliased outcomes": f'{{ odds(formula: "100d100") {{ {_OUTCOMES} }} }}',
    "aliased writes": _mutation('rollCharacter(input: {system: "gist"}) { editKey }', 400),
    "aliased rooms": "{" + aliases('room(id: "0") { id }', 100) + "}",
    "aliased parties": _mutation(f'rollParty(input: {{system: "gist"}}, size: 1000) {_DICE}', 99),
    "aliased dice": _mutation('rollDice(formula: "1000d6") { roll { dice { face } } }', 450),
}
