// The page's frame, around the view that the address names.

import type { GameSystem } from "@rollwright/client";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { CharacterView, NewCharacterView } from "./character/CharacterView";
import { PartyView } from "./character/PartyView";
import { DiceView } from "./dice/DiceView";
import { OddsView } from "./odds/OddsView";
import { HostingView } from "./room/HostingView";
import { LinkedRoom } from "./room/LinkedRoom";
import { type Address, address, fragment, go } from "./store/address";
import { shownGame, useGame, useGames } from "./store/games";
import { read, storedForm } from "./store/storage";
import { TablesView } from "./tables/TablesView";
import { Credit } from "./ui/Credit";
import { Select } from "./ui/fields";
import { QueryFallback } from "./ui/layout";
import { Notices } from "./ui/Notices";
import { Link } from "./ui/navigation";

const SECTIONS = {
  character: "Character",
  dice: "Dice",
  odds: "Odds",
  tables: "Tables",
  rooms: "Rooms",
};
type Section = keyof typeof SECTIONS;

const GAME_VIEWS = new Map<string | undefined, ComponentType<{ game: GameSystem }>>([
  ["party", PartyView],
  ["dice", DiceView],
  ["odds", OddsView],
  ["tables", TablesView],
  ["rooms", HostingView],
]);

function sectionOf({ room, receipt, view = "" }: Address): Section {
  if (room) return "rooms";
  return !receipt && Object.hasOwn(SECTIONS, view) ? (view as Section) : "character";
}

/** Where each section was left, so that a return to it, or to its game, finds the same work. */
const lastPlace = (view: Section, game?: string) =>
  storedForm<{ at?: Address }>(`place:${view}:${view === "odds" ? "" : game}`, {});

function placeOf(view: Section, game?: string): Address {
  const { at = { view, game } } = lastPlace(view, game)[0];
  return view === "odds" ? { ...at, game } : at;
}

function GameView({ id }: { id: string }) {
  const answer = useGame(id);
  const View = GAME_VIEWS.get(address.value.view) ?? NewCharacterView;
  return answer.value ? <View key={id} game={answer.value} /> : <QueryFallback query={answer} />;
}

export function App() {
  const at = address.value;
  const section = sectionOf(at);
  const games = useGames();
  const game = shownGame.value;
  const currentGame =
    games.value?.find(({ id }) => id === (game?.id ?? read("game"))) ?? games.value?.[0];
  const id = at.game || currentGame?.id;

  useLayoutEffect(() => {
    document.title = [SECTIONS[section], game?.name, "Rollwright"].filter(Boolean).join(" · ");
  }, [section, game]);

  function rememberPlace() {
    if (!game) return;
    const [, setPlace] = lastPlace(section, game.id);
    setPlace({ at });
  }

  function link(view: Section) {
    // The link of the section on screen leads to its start, but never empties the odds' form.
    const start = view === "odds" ? at : { view, game: currentGame?.id };
    const isCurrent = view === section;
    return (
      <Link
        to={isCurrent ? start : placeOf(view, currentGame?.id)}
        aria-current={isCurrent ? "page" : undefined}
        onFollow={rememberPlace}
      >
        {SECTIONS[view]}
      </Link>
    );
  }

  function changeGame(chosen: string) {
    rememberPlace();
    go(section === "odds" ? { ...at, view: section, game: chosen } : placeOf(section, chosen));
  }

  function view() {
    if (at.room) return <LinkedRoom key={at.room} id={at.room.trim().toLowerCase()} />;
    if (at.receipt) return <CharacterView receipt={at.receipt} />;
    return id ? <GameView id={id} /> : <QueryFallback query={games} />;
  }

  return (
    <>
      <header class="masthead">
        <a class="brand" href={fragment({ game: currentGame?.id })}>
          <img
            src={document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href}
            alt=""
            width={30}
            height={30}
          />
          Rollwright
        </a>
        <nav id="views" aria-label="Sections">
          {(Object.keys(SECTIONS) as Section[]).map(link)}
        </nav>
        <Select
          label="Game"
          items={games.value?.map((each) => ({ key: each.id, name: each.name })) ?? []}
          value={game?.id ?? id ?? ""}
          onChange={changeGame}
        />
      </header>
      <main>{view()}</main>
      <footer>
        {game && <Credit {...game} />}
        <p>
          For developers: <a href="graphiql">GraphiQL</a> · <a href="docs">REST reference</a> ·{" "}
          <a href="client.js">client.js</a> · <a href="client/licenses.txt">Licences</a>
        </p>
      </footer>
      <Notices />
    </>
  );
}
