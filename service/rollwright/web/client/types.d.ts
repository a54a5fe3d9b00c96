// Generated from the API by scripts/generate.

export interface ActorInput {
  receipt?: string | null;
  system?: string | null;
  scores?: Array<ScoreInput> | null;
  options?: Array<string> | null;
}
export interface Addition {
  name: string;
  formula: string;
  penaltyNeeds: string | null;
}
export interface AdditionPlan {
  name: string;
  formula: string;
  note: string | null;
}
export interface Adjustment {
  attribute: string;
  amount: number;
}
export interface Attribute {
  key: string;
  name: string;
  description: string;
  minScore: number;
  maxScore: number;
  columns: Array<Column>;
  table: Array<AttributeScore>;
  optionalTable: Array<AttributeScore>;
}
export interface AttributeDice {
  attribute: string;
  formula: string;
}
export interface AttributeDiceInput {
  attribute: string;
  formula: string;
}
export interface AttributeScore {
  attribute: string;
  score: number;
  rank: string | null;
  modifiers: Array<ModifierValue>;
}
export interface Band {
  key: string;
  name: string;
  when: string | null;
  success: boolean;
}
export interface BonusRule {
  name: string;
  cap: number;
  note: string | null;
}
export interface BuildCharacterInput {
  system: string;
  scores: Array<ScoreInput>;
  method?: string | null;
  budget?: number | null;
  options?: Array<string> | null;
}
export interface BuildPreview {
  method: string;
  budget: number | null;
  spent: number | null;
  remaining: number | null;
  houseRule: string | null;
  violations: Array<string>;
  sheet: Sheet;
}
export interface Change {
  kind: ChangeKind;
  attribute: string | null;
  amount: number | null;
  score: number | null;
}
export type ChangeKind = "BONUS" | "FALL" | "DROP" | "RECOVERY" | "UNDO";
export interface Character {
  system: string;
  seed: string | null;
  rolls: Array<Roll>;
  receipt: string;
  sheet: Sheet;
  departures: Array<string>;
  method: string;
  options: Array<string>;
  setRules: SetRules | null;
  discardedRolls: Array<Roll>;
  houseRule: string | null;
  seat: SeatClaim | null;
  unspentPoints: number | null;
  total: number;
  percentile: number | null;
  percentileFraction: string | null;
  canReroll: boolean;
  rerollRefusal: string | null;
  rerollSuggested: boolean;
  canArrange: boolean;
  swaps: number | null;
  canUndo: boolean;
  choices: Array<Choice>;
  lists: Array<HeldList>;
  rolledValues: Array<RolledValue>;
  details: Array<Detail>;
  skills: Array<Skill>;
  missing: Array<string>;
  notes: Array<string>;
  history: Array<HistoryEntry>;
}
export interface CharacterPart {
  key: string;
  name: string;
  kind: PartKind;
}
export interface Check {
  key: string;
  name: string;
  stages: Array<Stage>;
  inputs: Array<CheckInput>;
  note: string | null;
}
export interface CheckInput {
  key: string;
  name: string;
  kind: InputKind;
  description: string;
  min: number;
  max: number;
  default: number | null;
  choices: Array<string>;
  otherwise: string | null;
  optional: boolean;
}
export interface CheckPlan {
  key: string;
  name: string;
  stages: Array<StagePlan>;
}
export interface CheckResult {
  check: string;
  seed: string;
  success: boolean | null;
  total: number | null;
  chance: number;
  fraction: string;
  stages: Array<StageResult>;
  outcome: string | null;
}
export interface CheckValueInput {
  key: string;
  value: string;
}
export interface Choice {
  key: string;
  name: string;
  values: Array<string>;
  list: string | null;
  names: Array<string>;
  rolls: Array<Roll>;
}
export interface ChoiceInput {
  key: string;
  values: Array<string>;
}
export interface ChoiceMenu {
  key: string;
  name: string;
  count: number | null;
  values: Array<string>;
  repeats: number;
  roll: string | null;
  mustRoll: boolean;
  items: Array<MenuItem>;
}
export interface ChoiceOption {
  key: string;
  name: string;
  note: string | null;
  requires: string | null;
  primary: Array<string>;
  adjustments: Array<Adjustment>;
  values: Array<OptionValue>;
  grants: Array<Grant>;
}
export interface ChoiceRule {
  key: string;
  name: string;
  note: string | null;
  list: string | null;
  count: string;
  when: string | null;
  repeats: number;
  roll: string | null;
  mustRoll: boolean;
  options: Array<ChoiceOption>;
}
export interface Column {
  key: string;
  name: string;
  description: string;
  kind: ColumnKind;
  isBonus: boolean;
  lowerIsBetter: boolean;
  overriddenBy: string | null;
}
export type ColumnKind = "NUMBER" | "CHANCE" | "PERCENT_CHANGE" | "TEXT";
export interface Contribution {
  name: string;
  value: number;
  roll: Roll | null;
  note: string | null;
}
export interface Credit {
  source: string;
  licence: string;
  attribution: string;
  url: string | null;
}
export type Critical = "SUCCESS" | "FAILURE";
export interface DerivedRule {
  key: string;
  name: string;
  group: string | null;
  isBonus: boolean;
  words: string;
  formula: string;
  note: string | null;
  when: string | null;
  otherwise: string | null;
}
export interface DerivedValue {
  key: string;
  name: string;
  value: number;
  note: string | null;
}
export interface Detail {
  key: string;
  name: string;
  values: Array<string>;
}
export interface DetailInput {
  key: string;
  values: Array<string>;
}
export interface DetailRule {
  key: string;
  name: string;
  required: boolean;
  count: number;
  isNumber: boolean;
  skillLevel: number | null;
  suggestions: Array<string>;
  note: string | null;
  endings: Array<string>;
}
export interface Die {
  sides: number;
  face: number;
  value: number;
  status: DieStatus;
  exploded: boolean;
}
export type DieStatus = "KEPT" | "DROPPED" | "REROLLED" | "COMPOUNDED";
export interface Draw {
  key: string;
  kind: DrawKind;
  formula: string;
}
export type DrawKind = "VALUE" | "CHOICE";
export interface DropRule {
  note: string | null;
}
export interface FallRule {
  name: string;
  floor: number | null;
  note: string | null;
}
export interface GameSystem {
  id: string;
  name: string;
  revision: string;
  description: string;
  credit: Credit;
  attributes: Array<Attribute>;
  methods: Array<Method>;
  options: Array<Option>;
  ranks: Array<Rank>;
  derived: Array<DerivedRule>;
  reroll: RerollRule | null;
  bonuses: BonusRule | null;
  drops: DropRule | null;
  details: Array<DetailRule>;
  skills: SkillRule | null;
  checks: Array<Check>;
  choices: Array<ChoiceRule>;
  rolledValues: Array<RolledRule>;
  texts: Array<TextRule>;
  tables: Array<LookupTable>;
  falls: FallRule | null;
  parts: Array<CharacterPart>;
  shortcuts: Array<Shortcut>;
}
export interface Grant {
  list: string;
  name: string;
  names: Array<string>;
}
export interface HeldList {
  key: string;
  name: string;
  values: Array<string>;
  names: Array<string>;
}
export interface HistoryEntry {
  number: number;
  kind: StepKind;
  summary: string;
  scores: Array<number>;
  rolls: Array<Roll>;
}
export type InputKind = "NUMBER" | "FLAG" | "DICE" | "ATTRIBUTE" | "DERIVED" | "SKILL";
export interface JoinedSeat {
  seat: Seat;
  ticket: string;
}
export interface LookupTable {
  key: string;
  by: string;
  columns: Array<Column>;
  rows: Array<TableRow>;
}
export interface MenuItem {
  option: ChoiceOption;
  isChosen: boolean;
  isOpen: boolean;
  reasons: Array<string>;
}
export interface Method {
  key: string;
  name: string;
  kind: MethodKind;
  note: string | null;
  inOrder: boolean;
  formula: string | null;
  budget: number | null;
  minBudget: number | null;
  maxBudget: number | null;
  costs: Array<ScoreCost>;
  scores: Array<number>;
  formulas: Array<AttributeDice>;
  rolls: number | null;
  minTotal: number | null;
  maxTotal: number | null;
  swaps: number | null;
}
export type MethodKind = "ROLL" | "POINT_BUY" | "ARRAY";
export interface MethodOdds {
  method: string;
  houseRule: string | null;
  fixedScores: Array<number>;
  score: Odds;
  ranks: Array<RankOdds>;
  best: Odds;
  ranked: Array<Odds>;
  total: Odds;
}
export interface MethodOddsInput {
  system: string;
  method?: string | null;
  formula?: string | null;
  budget?: number | null;
  options?: Array<string> | null;
  setRules?: SetRulesInput | null;
}
export type ModifierKind = "NUMBER" | "DICE" | "CHANCE" | "PERCENT_CHANGE" | "ONLY_ON_CRITICAL_SUCCESS" | "UNLESS_CRITICAL_FAILURE" | "NOT_AVAILABLE" | "TEXT";
export interface ModifierValue {
  key: string;
  name: string;
  kind: ModifierKind;
  text: string;
  number: number | null;
  dice: string | null;
  chance: number | null;
  note: string | null;
}
export interface Odds {
  formula: string;
  mean: number;
  deviation: number;
  lowest: number;
  highest: number;
  remainder: number;
  percentiles: Array<Percentile>;
  outcomes: Array<Outcome>;
  lowerBound: number | null;
  upperBound: number | null;
}
export interface OpenRoomInput {
  system: string;
  seats?: Array<string> | null;
  methods?: Array<string> | null;
  formula?: string | null;
  budget?: number | null;
  options?: Array<string> | null;
  setRules?: SetRulesInput | null;
}
export interface OpenedRoom {
  room: Room;
  hostKey: string;
  tickets: Array<string>;
  invite: string;
}
export interface Option {
  key: string;
  name: string;
  description: string;
  maxScore: number | null;
  allowsArranging: boolean;
  swaps: number | null;
}
export interface OptionValue {
  key: string;
  name: string | null;
  text: string;
}
export interface Outcome {
  total: number;
  probability: number;
  atLeast: number;
  fraction: string;
}
export interface OutcomeChance {
  key: string;
  name: string;
  success: boolean;
  chance: number;
  fraction: string;
}
export interface OutcomePlan {
  key: string;
  name: string;
  success: boolean;
  when: string | null;
}
export type PartKind = "CHOICE" | "ROLLED_VALUE" | "DETAIL" | "SKILLS";
export interface Percentile {
  percent: number;
  total: number;
}
export interface Rank {
  name: string;
  minScore: number;
  maxScore: number;
}
export interface RankOdds {
  rank: string;
  probability: number;
  fraction: string;
}
export interface RerollRule {
  note: string | null;
  suggestedBelowAverage: number | null;
  when: string | null;
  suggestedWhen: string | null;
}
export interface Roll {
  formula: string;
  total: number;
  dice: Array<Die>;
  caption: string | null;
  terms: Array<Term>;
}
export interface RollCharacterInput {
  system: string;
  seed?: string | number | null;
  method?: string | null;
  formula?: string | null;
  options?: Array<string> | null;
  setRules?: SetRulesInput | null;
  choices?: Array<ChoiceInput> | null;
  complete?: boolean | null;
}
export interface RollTerms {
  formula: string | null;
  check: CheckPlan | null;
  draws: Array<Draw> | null;
  digest: string;
}
export interface RollTermsInput {
  formula?: string | null;
  check?: string | null;
  inputs?: Array<CheckValueInput> | null;
  values?: Array<string> | null;
}
export interface RolledRule {
  key: string;
  name: string;
  group: string | null;
  isBonus: boolean;
  words: string;
  formula: string;
  when: string | null;
  note: string | null;
}
export interface RolledValue {
  key: string;
  name: string;
  total: number;
  roll: Roll;
}
export interface Room {
  id: string;
  format: number;
  commitment: string;
  rules: RoomRules;
  seats: Array<Seat>;
  head: string;
  cursor: number;
  expiresAt: string;
  isDoorOpen: boolean;
  isClosed: boolean;
  secret: string | null;
}
export interface RoomEvent {
  number: number;
  kind: RoomEventKind;
  hash: string;
  rules: RoomRules | null;
  commitments: Array<string> | null;
  seat: number | null;
  name: string | null;
  roll: number | null;
  attempt: number | null;
  method: string | null;
  formula: string | null;
  check: CheckPlan | null;
  draws: Array<Draw> | null;
  label: string | null;
  entropy: string | null;
  secret: string | null;
  seed: string | null;
  isVoid: boolean | null;
  faces: Array<Array<number>> | null;
  scores: Array<number> | null;
  totals: Array<number> | null;
  success: boolean | null;
  outcome: string | null;
  nextCommitment: string | null;
  change: Change | null;
  receipt: string | null;
}
export type RoomEventKind = "OPENED" | "JOINED" | "SEAT_ADDED" | "SEAT_RENAMED" | "SEAT_RETIRED" | "TICKET_REPLACED" | "DOOR_OPENED" | "DOOR_CLOSED" | "INVITE_REPLACED" | "ROLLED" | "VALUES_ROLLED" | "DICE_ROLLED" | "CHECK_ROLLED" | "REROLL_ALLOWED" | "CHANGES_ALLOWED" | "SUBMITTED" | "CHANGED" | "CLOSED" | "REVEALED";
export interface RoomMethod {
  key: string;
  kind: MethodKind;
  formula: string | null;
  budget: number | null;
  houseRule: string | null;
  costs: Array<ScoreCost> | null;
  scores: Array<number> | null;
  setRules: SetRules | null;
  inOrder: boolean | null;
  swaps: number | null;
}
export interface RoomRoll {
  number: number;
  secret: string;
  seed: string;
  nextCommitment: string;
  roll: Roll | null;
  check: CheckResult | null;
  event: RoomEvent;
}
export interface RoomRollInput {
  formula?: string | null;
  check?: string | null;
  inputs?: Array<CheckValueInput> | null;
  values?: Array<string> | null;
  commitment: string;
  entropy: string;
  label?: string | null;
  digest?: string | null;
}
export interface RoomRules {
  room: string;
  commitment: string;
  system: string;
  revision: string;
  attributes: Array<string>;
  methods: Array<RoomMethod>;
  options: Array<string>;
  hasReroll: boolean;
  seats: Array<string>;
  format: number | null;
}
export interface RoomUpdate {
  cursor: number;
  event: RoomEvent;
  seat: Seat | null;
}
export interface ScoreCost {
  score: number;
  points: number;
}
export interface ScoreInput {
  attribute: string;
  score: number;
}
export interface Seat {
  id: string;
  number: number;
  name: string;
  commitment: string | null;
  rollCount: number;
  formerNames: Array<string>;
  isRetired: boolean;
  replacedTickets: number;
  rerollAllowed: boolean;
  changesAllowed: boolean;
  isSubmitted: boolean;
  session: string | null;
  entropy: string | null;
  character: Character | null;
  attempts: Array<Character>;
  rerollSuggested: boolean;
  needsGrant: boolean;
}
export interface SeatClaim {
  room: string;
  seat: number;
  attempt: number;
}
export interface SeededRoll {
  seed: string;
  roll: Roll;
}
export interface Session {
  id: string;
  version: number;
  expiresAt: string;
  character: Character;
}
export interface SessionEdit {
  session: string;
  editKey: string;
  ifVersion?: number | null;
  requestKey?: string | null;
}
export interface SetRules {
  formula: string;
  formulas: Array<AttributeDice> | null;
  rolls: number | null;
  minTotal: number | null;
  maxTotal: number | null;
  swaps: number | null;
}
export interface SetRulesInput {
  rolls?: number | null;
  minTotal?: number | null;
  maxTotal?: number | null;
  formulas?: Array<AttributeDiceInput> | null;
  swaps?: number | null;
}
export interface Sheet {
  attributes: Array<AttributeScore>;
  derived: Array<DerivedValue>;
  texts: Array<TextValue>;
  scores: Array<SheetScore>;
}
export interface SheetScore {
  attribute: string;
  assigned: number;
  base: number;
  current: number;
}
export interface Shortcut {
  value: string;
  check: string;
  inputs: Array<ShortcutInput>;
}
export interface ShortcutInput {
  key: string;
  value: string;
}
export interface Skill {
  name: string;
  level: number;
  levelName: string | null;
}
export interface SkillInput {
  name: string;
  level: number;
}
export interface SkillLevel {
  level: number;
  name: string;
}
export interface SkillRule {
  count: number;
  points: number;
  minLevel: number;
  maxLevel: number;
  unskilledLevel: number;
  levels: Array<SkillLevel>;
  suggestions: Array<string>;
  advisedTotal: string | null;
  advice: string;
}
export interface Stage {
  name: string;
  roll: string;
  add: Array<Addition>;
  atLeast: string | null;
  atMost: string | null;
  succeedsOn: Array<number>;
  failsOn: Array<number>;
  minimum: number | null;
  outcomes: Array<Band>;
}
export type StageMark = "NOT_AVAILABLE" | "ONLY_ON_CRITICAL_SUCCESS" | "UNLESS_CRITICAL_FAILURE";
export interface StagePlan {
  name: string;
  roll: string;
  add: Array<AdditionPlan>;
  succeedsOn: Array<number>;
  failsOn: Array<number>;
  outcomes: Array<OutcomePlan>;
  minimum: number | null;
  atLeast: number | null;
  atMost: number | null;
  mark: StageMark | null;
  note: string | null;
}
export interface StageResult {
  name: string;
  note: string | null;
  success: boolean | null;
  roll: Roll | null;
  contributions: Array<Contribution>;
  total: number | null;
  target: number | null;
  critical: Critical | null;
  outcome: string | null;
  outcomes: Array<OutcomeChance>;
}
export interface StartedSession {
  session: Session;
  editKey: string;
}
export type StepKind = "ROLLED" | "BUILT" | "REROLLED" | "ARRANGED" | "CHOICES" | "SEEDED" | "BONUS" | "FALL" | "DROP" | "RECOVERY" | "DETAILS" | "SKILLS";
export interface TableRow {
  label: string;
  cells: Array<string>;
}
export interface Term {
  kind: TermKind;
  depth: number;
  text: string;
  operator: string | null;
  function: string | null;
  number: number | null;
  sides: number | null;
  modifiers: Array<string>;
  label: string | null;
  total: number | null;
  dice: Array<Die>;
}
export type TermKind = "DICE" | "FATE_DICE" | "NUMBER" | "OPERATOR" | "PARENTHESES" | "FUNCTION" | "COMMA" | "GROUP";
export interface TextRule {
  key: string;
  name: string;
  text: string;
  when: string | null;
}
export interface TextValue {
  key: string;
  name: string;
  text: string;
}
export interface Transcript {
  format: number;
  events: Array<RoomEvent>;
}
export type link__Purpose = "SECURITY" | "EXECUTION";
export interface CallOptions {
  signal?: AbortSignal;
}
export interface FieldOptions {
  /** Dotted paths into the result, to keep or, after a `-`, to leave out. */
  fields: string | readonly string[];
}
export type DeepPartial<T> = T extends Array<infer Item>
  ? Array<DeepPartial<Item>>
  : T extends object
    ? { [Key in keyof T]?: DeepPartial<T[Key]> }
    : T;
export interface Call<Values, Result> {
  (values: Values, options: CallOptions & FieldOptions): Promise<DeepPartial<Result>>;
  (values: Values, options?: CallOptions): Promise<Result>;
}
export interface Calls {
  lookup: Call<{ system: string; attribute: string; score: number; options?: Array<string> | null; }, AttributeScore>;
  sheet: Call<{ system: string; scores: Array<ScoreInput>; options?: Array<string> | null; }, Sheet>;
  rollCharacter: Call<{ system: string; seed?: string | number | null; method?: string | null; formula?: string | null; options?: Array<string> | null; setRules?: SetRulesInput | null; choices?: Array<ChoiceInput> | null; complete?: boolean | null; requestKey?: string | null; }, StartedSession>;
  session: Call<{ id: string; }, Session>;
  rollDice: Call<{ formula: string; seed?: string | number | null; actor?: ActorInput | null; }, SeededRoll>;
  rollCheck: Call<{ check: string; actor: ActorInput; inputs?: Array<CheckValueInput> | null; seed?: string | number | null; }, CheckResult>;
  systems: Call<{} | void, Array<Pick<GameSystem, "id" | "name" | "revision" | "description" | "credit">>>;
  system: Call<{ id: string; }, GameSystem>;
  methodOdds: Call<{ system: string; method?: string | null; formula?: string | null; budget?: number | null; options?: Array<string> | null; setRules?: SetRulesInput | null; }, MethodOdds>;
  odds: Call<{ formula: string; actor?: ActorInput | null; }, Odds>;
  replay: Call<{ receipt: string; }, Character>;
  choiceMenus: Call<{ receipt: string; }, Array<ChoiceMenu>>;
  rollParty: Call<{ system: string; seed?: string | number | null; method?: string | null; formula?: string | null; options?: Array<string> | null; setRules?: SetRulesInput | null; choices?: Array<ChoiceInput> | null; complete?: boolean | null; size: number; }, Array<Character>>;
  previewBuild: Call<{ system: string; scores: Array<ScoreInput>; method?: string | null; budget?: number | null; options?: Array<string> | null; }, BuildPreview>;
  buildCharacter: Call<{ system: string; scores: Array<ScoreInput>; method?: string | null; budget?: number | null; options?: Array<string> | null; requestKey?: string | null; }, StartedSession>;
  restoreSession: Call<{ receipt: string; requestKey?: string | null; }, StartedSession>;
  rerollScores: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; }, Session>;
  arrangeScores: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; scores: Array<ScoreInput>; }, Session>;
  choose: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; choices: Array<ChoiceInput>; }, Session>;
  rollFor: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; keys: Array<string>; }, Session>;
  completeCharacter: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; leaveDice?: boolean | null; }, Session>;
  undoStep: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; }, Session>;
  writeDetails: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; details: Array<DetailInput>; }, Session>;
  chooseSkills: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; skills: Array<SkillInput>; }, Session>;
  raiseScore: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; attribute: string; amount: number; }, Session>;
  lowerScore: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; attribute: string; amount: number; }, Session>;
  dropRank: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; attribute: string; ranks?: number | null; }, Session>;
  recoverScores: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; attribute?: string | null; }, Session>;
  deleteSession: Call<{ session: string; editKey: string; ifVersion?: number | null; requestKey?: string | null; }, string>;
  openRoom: Call<{ system: string; seats?: Array<string> | null; methods?: Array<string> | null; formula?: string | null; budget?: number | null; options?: Array<string> | null; setRules?: SetRulesInput | null; requestKey?: string | null; }, OpenedRoom>;
  room: Call<{ id: string; }, Room>;
  roomEvents: Call<{ room: string; after?: number | null; }, Array<RoomUpdate>>;
  roomTranscript: Call<{ room: string; after?: number | null; first?: number | null; }, Transcript>;
  rollInRoom: Call<{ room: string; ticket: string; formula?: string | null; check?: string | null; inputs?: Array<CheckValueInput> | null; values?: Array<string> | null; commitment: string; entropy: string; label?: string | null; digest?: string | null; }, RoomRoll>;
  previewRoll: Call<{ room: string; seat: number; formula?: string | null; check?: string | null; inputs?: Array<CheckValueInput> | null; values?: Array<string> | null; }, RollTerms>;
  joinRoom: Call<{ room: string; invite: string; name: string; requestKey?: string | null; }, JoinedSeat>;
  ownSeat: Call<{ room: string; ticket: string; }, Seat>;
  hostedRoom: Call<{ room: string; hostKey: string; invite?: string | null; }, Room>;
  addSeat: Call<{ room: string; hostKey: string; name: string; requestKey?: string | null; }, JoinedSeat>;
  renameSeat: Call<{ room: string; hostKey: string; seat: number; name: string; requestKey?: string | null; }, Seat>;
  retireSeat: Call<{ room: string; hostKey: string; seat: number; requestKey?: string | null; }, Seat>;
  replaceTicket: Call<{ room: string; hostKey: string; seat: number; requestKey?: string | null; }, JoinedSeat>;
  setDoor: Call<{ room: string; hostKey: string; isOpen: boolean; requestKey?: string | null; }, Room>;
  replaceInvite: Call<{ room: string; hostKey: string; requestKey?: string | null; }, string>;
  allowChanges: Call<{ room: string; hostKey: string; seat: number; requestKey?: string | null; }, Seat>;
  buildSeat: Call<{ room: string; ticket: string; scores: Array<ScoreInput>; method?: string | null; requestKey?: string | null; }, Session>;
  rollSeat: Call<{ room: string; ticket: string; entropy?: string | null; method?: string | null; commitment?: string | null; }, Seat>;
  allowReroll: Call<{ room: string; hostKey: string; seat: number; requestKey?: string | null; }, Seat>;
  rerollSeat: Call<{ room: string; ticket: string; entropy?: string | null; commitment?: string | null; }, Seat>;
  submitSeat: Call<{ room: string; ticket: string; receipt?: string | null; requestKey?: string | null; }, Seat>;
  revealRoom: Call<{ room: string; hostKey: string; }, Room>;
  deleteRoom: Call<{ room: string; hostKey: string; }, string>;
}
