"""The five workloads. load.lua fills in each `<name>`, afresh for every request."""

import json
import random
import re
from typing import NamedTuple

ATTRIBUTES = (
    *("strength", "intelligence", "wisdom", "dexterity"),
    *("constitution", "charisma", "comeliness", "faith"),
)
TOP_SCORE = 25
STORED_SESSIONS = 100_000
HEADERS = {
    "Accept": "application/graphql-response+json, application/json;q=0.9",
    "Content-Type": "application/json",
    "Origin": "https://table.example",
}
# What Chrome sends to another origin, and what a gateway adds.
BROWSER_HEADERS = {
    **HEADERS,
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-GB,en;q=0.9",
    "Referer": "https://table.example/",
    "Sec-Ch-Ua": '"Chromium";v="140", "Not=A?Brand";v="24"',
    "Sec-Ch-Ua-Mobile": "?0",
    "Sec-Ch-Ua-Platform": '"Linux"',
    "Sec-Fetch-Dest": "empty",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Site": "cross-site",
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36",
    "X-Forwarded-For": "192.0.2.7",
    "X-Forwarded-Proto": "https",
}
CLIENTS = {"bare": HEADERS, "browser": BROWSER_HEADERS}
LEAST_COMPRESSED = 2048


class Request(NamedTuple):
    method: str
    path: str
    body: str = ""

    def filled(self, chance: random.Random) -> Request:
        """One such request, for comparing answers."""
        draws = {
            "attribute": lambda: chance.choice(ATTRIBUTES),
            "score": lambda: str(chance.randint(1, TOP_SCORE)),
            "seed": lambda: chance.randbytes(8).hex(),
            "session": lambda: f"{chance.randrange(STORED_SESSIONS):032x}",
        }
        return Request(*(re.sub(r"<(\w+)>", lambda name: draws[name[1]](), part) for part in self))


class Workload(NamedTuple):
    request: Request
    connections: int = 32


def _graphql(query: str, **variables: object) -> Request:
    name = re.findall(r"\w+", query)[1]
    body = {"operationName": name, "variables": variables, "query": " ".join(query.split())}
    text = json.dumps(body, separators=(",", ":"))
    return Request("POST", "/graphql", text.replace('"<score>"', "<score>"))


_SHEET = """
fragment SheetParts on Sheet {
  attributes { attribute score modifiers { key name text number } }
  derived { key name value }
}"""
_CHARACTER = """
fragment CharacterParts on Character {
  seed receipt
  rolls { total dice { sides face status } }
  sheet { ...SheetParts }
}"""
_SESSION = "id version expiresAt character { ...CharacterParts }"
_NEW_CHARACTER = {"system": "gaianar", "seed": "<seed>"}

REST_LOOKUP = Request("GET", "/v1/systems/gaianar/attributes/<attribute>/<score>")
WORKLOADS = {
    "lookup": Workload(
        _graphql(
            """query Lookup($system: ID!, $attribute: ID!, $score: Int!) {
              lookup(system: $system, attribute: $attribute, score: $score) {
                attribute score rank modifiers { key name kind text number dice chance note }
              }
            }""",
            system="gaianar",
            attribute="<attribute>",
            score="<score>",
        )
    ),
    "sheet": Workload(
        _graphql(
            """query Sheet($system: ID!, $scores: [ScoreInput!]!) {
              sheet(system: $system, scores: $scores) { ...SheetParts }
            }"""
            + _SHEET,
            system="gaianar",
            scores=[{"attribute": attribute, "score": "<score>"} for attribute in ATTRIBUTES],
        )
    ),
    "roll": Workload(
        _graphql(
            f"""mutation Roll($input: RollCharacterInput!) {{
              rollCharacter(input: $input) {{ editKey session {{ {_SESSION} }} }}
            }} {_CHARACTER} {_SHEET}""",
            input=_NEW_CHARACTER,
        )
    ),
    "read": Workload(
        _graphql(
            f"query Read($id: ID!) {{ session(id: $id) {{ {_SESSION} }} }} {_CHARACTER} {_SHEET}",
            id="<session>",
        )
    ),
    "party": Workload(
        _graphql(
            f"""mutation Party($input: RollCharacterInput!, $size: Int!) {{
              rollParty(input: $input, size: $size) {{ ...CharacterParts }}
            }} {_CHARACTER} {_SHEET}""",
            input=_NEW_CHARACTER,
            size=100,
        ),
        connections=4,
    ),
}
