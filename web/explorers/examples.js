// Operations for GraphiQL's tabs, filled in from a game that the server knows.

export function examples(games) {
  const game = games.find(({ methods }) => methods.some(({ kind }) => kind === "ROLL"));
  const { key, minScore, maxScore } = games[0].attributes[0];
  const always = [
    `# Run this with Ctrl+Enter.
# The other tabs hold more examples.
query Lookup {
  lookup(
    system: "${games[0].id}"
    attribute: "${key}"
    score: ${Math.ceil((minScore + 3 * maxScore) / 4)}
  ) {
    score
    rank
    modifiers { name text number }
  }
}
`,
    `query Games {
  systems {
    id
    name
    attributes { key minScore maxScore }
    methods { key kind formula budget }
    credit { attribution }
  }
}
`,
    `query Odds {
  odds(formula: "4d6kh3") {
    mean
    outcomes { total fraction atLeast }
  }
}
`,
    `mutation Dice {
  rollDice(formula: "2d20kh1 + 5") {
    seed
    roll { total dice { face status } }
  }
}
`,
  ];
  if (!game) return always;
  return [
    ...always,
    `# The same seed gives the same dice. Leave it out for a random one.
mutation Character {
  rollCharacter(input: { system: "${game.id}", seed: "tavern" }) {
    editKey
    session {
      id
      character {
        receipt
        rolls { total dice { face status } }
        sheet {
          attributes { attribute score modifiers { name text } }
          derived { name value }
        }
      }
    }
  }
}
`,
    `# Then follow it in a new tab:
#   subscription Feed {
#     roomEvents(room: "…") { event { kind seat scores } }
#   }
mutation Room {
  openRoom(input: { system: "${game.id}", seats: ["North", "South"] }) {
    room { id commitment }
    hostKey
    tickets
  }
}
`,
  ];
}
