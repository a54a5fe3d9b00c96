import{createClient as d}from"../client.js";import{createElement as l,createRoot as u,createSocketClient as h,createTransport as p,GraphiQL as f}from"../vendor/graphiql.js";function r(e){let t=e.find(({methods:m})=>m.some(({kind:c})=>c==="ROLL")),{key:s,minScore:i,maxScore:n}=e[0].attributes[0],o=[`# Run this with Ctrl+Enter.
# The other tabs hold more examples.
query Lookup {
  lookup(
    system: "${e[0].id}"
    attribute: "${s}"
    score: ${Math.ceil((i+3*n)/4)}
  ) {
    score
    rank
    modifiers { name text number }
  }
}
`,`query Games {
  systems {
    id
    name
    attributes { key minScore maxScore }
    methods { key kind formula budget }
    credit { attribution }
  }
}
`,`query Odds {
  odds(formula: "4d6kh3") {
    mean
    outcomes { total fraction atLeast }
  }
}
`,`mutation Dice {
  rollDice(formula: "2d20kh1 + 5") {
    seed
    roll { total dice { face status } }
  }
}
`];return t?[...o,`# The same seed gives the same dice. Leave it out for a random one.
mutation Character {
  rollCharacter(input: { system: "${t.id}", seed: "tavern" }) {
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
`,`# Then follow it in a new tab:
#   subscription Feed {
#     roomEvents(room: "…") { event { kind seat scores } }
#   }
mutation Room {
  openRoom(input: { system: "${t.id}", seats: ["North", "South"] }) {
    room { id commitment }
    hostKey
    tickets
  }
}
`]:o}var a=new URL("graphql",location.href).href,y=p({url:a,method:"POST",supportedMethods:["GET","POST"],enableIncrementalDelivery:!1,subscriptionClient:h({url:a.replace(/^http/,"ws")})}),{systems:b}=await d().graphql("{ systems { id attributes { key minScore maxScore } methods { kind } } }");u(document.getElementById("graphiql")).render(l(f,{transport:y,defaultTabs:r(b).map(e=>({query:e}))}));
