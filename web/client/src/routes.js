// Generated from the API by scripts/generate.

/** @type {Record<string, {method: string, path: string, drawn?: string}>} */
export const ROUTES = {
  lookup: { method: "GET", path: "v1/systems/{system}/attributes/{attribute}/{score}" },
  sheet: { method: "POST", path: "v1/systems/{system}/sheet" },
  rollCharacter: { method: "POST", path: "v1/sessions", drawn: "requestKey" },
  session: { method: "GET", path: "v1/sessions/{id}" },
  rollDice: { method: "POST", path: "v1/rolls", drawn: "seed" },
  rollCheck: { method: "POST", path: "v1/checks", drawn: "seed" },
  systems: { method: "GET", path: "v1/systems" },
  system: { method: "GET", path: "v1/systems/{id}" },
  methodOdds: { method: "POST", path: "v1/systems/{system}/odds" },
  odds: { method: "POST", path: "v1/odds" },
  replay: { method: "POST", path: "v1/replays" },
  choiceMenus: { method: "POST", path: "v1/choice-menus" },
  rollParty: { method: "POST", path: "v1/parties", drawn: "seed" },
  previewBuild: { method: "POST", path: "v1/build-previews" },
  buildCharacter: { method: "POST", path: "v1/builds", drawn: "requestKey" },
  restoreSession: { method: "POST", path: "v1/restorations", drawn: "requestKey" },
  rerollScores: { method: "POST", path: "v1/sessions/{session}/reroll", drawn: "requestKey" },
  arrangeScores: { method: "POST", path: "v1/sessions/{session}/arrangement", drawn: "requestKey" },
  choose: { method: "POST", path: "v1/sessions/{session}/choices", drawn: "requestKey" },
  rollFor: { method: "POST", path: "v1/sessions/{session}/rolls", drawn: "requestKey" },
  completeCharacter: { method: "POST", path: "v1/sessions/{session}/completion", drawn: "requestKey" },
  undoStep: { method: "POST", path: "v1/sessions/{session}/undo", drawn: "requestKey" },
  writeDetails: { method: "POST", path: "v1/sessions/{session}/details", drawn: "requestKey" },
  chooseSkills: { method: "POST", path: "v1/sessions/{session}/skills", drawn: "requestKey" },
  raiseScore: { method: "POST", path: "v1/sessions/{session}/bonuses", drawn: "requestKey" },
  lowerScore: { method: "POST", path: "v1/sessions/{session}/falls", drawn: "requestKey" },
  dropRank: { method: "POST", path: "v1/sessions/{session}/drops", drawn: "requestKey" },
  recoverScores: { method: "POST", path: "v1/sessions/{session}/recoveries", drawn: "requestKey" },
  deleteSession: { method: "POST", path: "v1/sessions/{session}/deletion", drawn: "requestKey" },
  openRoom: { method: "POST", path: "v1/rooms", drawn: "requestKey" },
  room: { method: "GET", path: "v1/rooms/{id}" },
  roomEvents: { method: "GET", path: "v1/rooms/{room}/events" },
  roomTranscript: { method: "GET", path: "v1/rooms/{room}/transcript" },
  rollInRoom: { method: "POST", path: "v1/rooms/{room}/rolls" },
  previewRoll: { method: "POST", path: "v1/rooms/{room}/roll-previews" },
  joinRoom: { method: "POST", path: "v1/rooms/{room}/joins", drawn: "requestKey" },
  ownSeat: { method: "POST", path: "v1/rooms/{room}/own-seat" },
  hostedRoom: { method: "POST", path: "v1/rooms/{room}/hosted" },
  addSeat: { method: "POST", path: "v1/rooms/{room}/seats", drawn: "requestKey" },
  renameSeat: { method: "POST", path: "v1/rooms/{room}/renamings", drawn: "requestKey" },
  retireSeat: { method: "POST", path: "v1/rooms/{room}/retirements", drawn: "requestKey" },
  replaceTicket: { method: "POST", path: "v1/rooms/{room}/tickets", drawn: "requestKey" },
  setDoor: { method: "POST", path: "v1/rooms/{room}/door", drawn: "requestKey" },
  replaceInvite: { method: "POST", path: "v1/rooms/{room}/invites", drawn: "requestKey" },
  allowChanges: { method: "POST", path: "v1/rooms/{room}/change-grants", drawn: "requestKey" },
  buildSeat: { method: "POST", path: "v1/rooms/{room}/builds", drawn: "requestKey" },
  rollSeat: { method: "POST", path: "v1/rooms/{room}/roll" },
  allowReroll: { method: "POST", path: "v1/rooms/{room}/reroll-grants", drawn: "requestKey" },
  rerollSeat: { method: "POST", path: "v1/rooms/{room}/reroll" },
  submitSeat: { method: "POST", path: "v1/rooms/{room}/submissions", drawn: "requestKey" },
  revealRoom: { method: "POST", path: "v1/rooms/{room}/reveal" },
  deleteRoom: { method: "POST", path: "v1/rooms/{room}/deletion" },
};

export const FEED = `
subscription($room: ID! $after: Int) { roomEvents(room: $room after: $after) { cursor event { number
kind hash rules { room commitment system revision attributes methods { key kind formula budget
houseRule costs { score points } scores setRules { formula formulas { attribute formula } rolls
minTotal maxTotal swaps } inOrder swaps } options hasReroll seats format } commitments seat name
roll attempt method formula check { key name stages { name roll add { name formula note } succeedsOn
failsOn outcomes { key name success when } minimum atLeast atMost mark note }} draws { key kind
formula } label entropy secret seed isVoid faces scores totals success outcome nextCommitment change
{ kind attribute amount score } receipt } seat { id number name commitment rollCount formerNames
isRetired replacedTickets rerollAllowed changesAllowed isSubmitted session entropy character {
system seed rolls { formula total dice { sides face value status exploded } caption terms { kind
depth text operator function number sides modifiers label total dice { sides face value status
exploded }}} receipt sheet { attributes { attribute score rank modifiers { key name kind text number
dice chance note }} derived { key name value note } texts { key name text } scores { attribute
assigned base current }} departures method options setRules { formula formulas { attribute formula }
rolls minTotal maxTotal swaps } discardedRolls { formula total dice { sides face value status
exploded } caption terms { kind depth text operator function number sides modifiers label total dice
{ sides face value status exploded }}} houseRule seat { room seat attempt } unspentPoints total
percentile percentileFraction canReroll rerollRefusal rerollSuggested canArrange swaps canUndo
choices { key name values list names rolls { formula total dice { sides face value status exploded }
caption terms { kind depth text operator function number sides modifiers label total dice { sides
face value status exploded }}}} lists { key name values names } rolledValues { key name total roll {
formula total dice { sides face value status exploded } caption terms { kind depth text operator
function number sides modifiers label total dice { sides face value status exploded }}}} details {
key name values } skills { name level levelName } missing notes history { number kind summary scores
rolls { formula total dice { sides face value status exploded } caption terms { kind depth text
operator function number sides modifiers label total dice { sides face value status exploded }}}}}
attempts { system seed rolls { formula total dice { sides face value status exploded } caption terms
{ kind depth text operator function number sides modifiers label total dice { sides face value
status exploded }}} receipt sheet { attributes { attribute score rank modifiers { key name kind text
number dice chance note }} derived { key name value note } texts { key name text } scores {
attribute assigned base current }} departures method options setRules { formula formulas { attribute
formula } rolls minTotal maxTotal swaps } discardedRolls { formula total dice { sides face value
status exploded } caption terms { kind depth text operator function number sides modifiers label
total dice { sides face value status exploded }}} houseRule seat { room seat attempt } unspentPoints
total percentile percentileFraction canReroll rerollRefusal rerollSuggested canArrange swaps canUndo
choices { key name values list names rolls { formula total dice { sides face value status exploded }
caption terms { kind depth text operator function number sides modifiers label total dice { sides
face value status exploded }}}} lists { key name values names } rolledValues { key name total roll {
formula total dice { sides face value status exploded } caption terms { kind depth text operator
function number sides modifiers label total dice { sides face value status exploded }}}} details {
key name values } skills { name level levelName } missing notes history { number kind summary scores
rolls { formula total dice { sides face value status exploded } caption terms { kind depth text
operator function number sides modifiers label total dice { sides face value status exploded }}}}}
rerollSuggested needsGrant }} }`;
