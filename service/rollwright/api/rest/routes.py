"""Which root field each REST route runs.

A field's arguments come from the path, then from the query (GET) or the JSON body (POST). The
fields of an `input` or `edit` argument stand beside the other arguments, not under that name.
"""

from typing import NamedTuple


class Route(NamedTuple):
    method: str
    path: str
    field: str
    status: int = 200
    only: tuple[str, ...] = ()
    """For a list of summaries: the fields of each."""


# The router tries these in order, so the busiest come first.
ROUTES = (
    Route("GET", "/systems/{system}/attributes/{attribute}/{score}", "lookup"),
    Route("GET", "/systems/{system}/sheet", "sheet"),
    Route("POST", "/systems/{system}/sheet", "sheet"),
    Route("POST", "/sessions", "rollCharacter", 201),
    Route("GET", "/sessions/{id}", "session"),
    Route("POST", "/rolls", "rollDice"),
    Route("POST", "/checks", "rollCheck"),
    Route("GET", "/systems", "systems", only=("id", "name", "revision", "description", "credit")),
    Route("GET", "/systems/{id}", "system"),
    Route("GET", "/systems/{system}/odds", "methodOdds"),
    Route("POST", "/systems/{system}/odds", "methodOdds"),
    Route("GET", "/odds", "odds"),
    Route("POST", "/odds", "odds"),
    Route("GET", "/receipts/{receipt}", "replay"),
    Route("POST", "/replays", "replay"),
    Route("POST", "/choice-menus", "choiceMenus"),
    Route("POST", "/parties", "rollParty"),
    Route("POST", "/build-previews", "previewBuild"),
    Route("POST", "/builds", "buildCharacter", 201),
    Route("POST", "/restorations", "restoreSession", 201),
    Route("POST", "/sessions/{session}/reroll", "rerollScores"),
    Route("POST", "/sessions/{session}/arrangement", "arrangeScores"),
    Route("POST", "/sessions/{session}/choices", "choose"),
    Route("POST", "/sessions/{session}/rolls", "rollFor"),
    Route("POST", "/sessions/{session}/completion", "completeCharacter"),
    Route("POST", "/sessions/{session}/undo", "undoStep"),
    Route("POST", "/sessions/{session}/details", "writeDetails"),
    Route("POST", "/sessions/{session}/skills", "chooseSkills"),
    Route("POST", "/sessions/{session}/bonuses", "raiseScore"),
    Route("POST", "/sessions/{session}/falls", "lowerScore"),
    Route("POST", "/sessions/{session}/drops", "dropRank"),
    Route("POST", "/sessions/{session}/recoveries", "recoverScores"),
    Route("POST", "/sessions/{session}/deletion", "deleteSession"),
    Route("POST", "/rooms", "openRoom", 201),
    Route("GET", "/rooms/{id}", "room"),
    Route("GET", "/rooms/{room}/events", "roomEvents"),
    Route("GET", "/rooms/{room}/transcript", "roomTranscript"),
    Route("POST", "/rooms/{room}/rolls", "rollInRoom"),
    Route("POST", "/rooms/{room}/roll-previews", "previewRoll"),
    Route("POST", "/rooms/{room}/joins", "joinRoom", 201),
    Route("POST", "/rooms/{room}/own-seat", "ownSeat"),
    Route("POST", "/rooms/{room}/hosted", "hostedRoom"),
    Route("POST", "/rooms/{room}/seats", "addSeat", 201),
    Route("POST", "/rooms/{room}/renamings", "renameSeat"),
    Route("POST", "/rooms/{room}/retirements", "retireSeat"),
    Route("POST", "/rooms/{room}/tickets", "replaceTicket"),
    Route("POST", "/rooms/{room}/door", "setDoor"),
    Route("POST", "/rooms/{room}/invites", "replaceInvite"),
    Route("POST", "/rooms/{room}/change-grants", "allowChanges"),
    Route("POST", "/rooms/{room}/builds", "buildSeat"),
    Route("POST", "/rooms/{room}/roll", "rollSeat"),
    Route("POST", "/rooms/{room}/reroll-grants", "allowReroll"),
    Route("POST", "/rooms/{room}/reroll", "rerollSeat"),
    Route("POST", "/rooms/{room}/submissions", "submitSeat"),
    Route("POST", "/rooms/{room}/reveal", "revealRoom"),
    Route("POST", "/rooms/{room}/deletion", "deleteRoom"),
)
