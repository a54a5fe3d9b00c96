import type { Die, GameSystem } from "@rollwright/client";
import { useLayoutEffect } from "preact/hooks";
import { Tray } from "../dice/Tray";
import { address, fragment, replaceAddress } from "../store/address";
import { addLinked, keep, refresh, saved, sheetOf } from "../store/characters";
import { useGame } from "../store/games";
import { client, useQuery } from "../store/service";
import { Button } from "../ui/actions";
import { Note, QueryFallback } from "../ui/layout";
import { checkRoller, Outcome } from "./CheckResult";
import { type Draft, whenSaved } from "./draft";
import { Library } from "./Library";
import { Maker, rollAnother } from "./Maker";
import { Workbench } from "./Workbench";

const die = (face: number): Die => ({
  sides: 6,
  face,
  value: face,
  status: "KEPT",
  exploded: false,
});

export const NewCharacterView = ({ game }: { game: GameSystem }) => (
  <div class="desk">
    <div class="maker">
      <Maker game={game} />
    </div>
    <div class="stage">
      <div class="card welcome">
        <Tray rolls={[{ dice: [5, 3, 6].map(die) }]} />
        <h1>{game.name}</h1>
        <p>{game.description}</p>
        <Note>{game.attributes.map(({ name }) => name).join(" · ")}</Note>
      </div>
      <Library />
    </div>
  </div>
);

function Bench(draft: Draft) {
  const { id, game, character } = draft;
  const onCheck = checkRoller(game, async ({ check, inputs }) => {
    keep(id);
    const { receipt } = await whenSaved(draft).catch(() => sheetOf(id) ?? character);
    return <Outcome {...(await client.rollCheck({ check, inputs, actor: { receipt } }))} />;
  });
  const actions = (
    <a class="button" href={fragment({ game: game.id })}>
      New
    </a>
  );
  const isThrowaway = !saved(id)?.isKept && game.methods.length > 0;
  const offer = isThrowaway && (
    <div class="row">
      <Button onPress={() => rollAnother(game)}>Roll another</Button>
      <Button onPress={() => keep(id)}>Keep this one</Button>
    </div>
  );
  return (
    <Workbench {...draft} onCheck={onCheck} actions={actions} offer={offer}>
      <h1 class="unseen">Character</h1>
      <Library open={id} />
    </Workbench>
  );
}

function StoredCharacter({ id }: { id: string }) {
  const refreshed = useQuery(id, () => refresh(id));
  const character = sheetOf(id);
  const game = useGame(character?.system, false);
  const receipt = saved(id)?.receipt;
  useLayoutEffect(() => {
    if (address.value.character === id) replaceAddress({ character: id, receipt });
  }, [receipt, address.value]);
  if (!character) return <QueryFallback query={refreshed} />;
  if (!game.value) return <QueryFallback query={game} />;
  return <Bench id={id} game={game.value} character={character} />;
}

function LinkedCharacter({ receipt }: { receipt: string }) {
  const answer = useQuery(receipt, async () => {
    const character = await addLinked(receipt);
    if (address.value.receipt === receipt) replaceAddress({ character, receipt });
  });
  return <QueryFallback query={answer} />;
}

/** `character` names this browser's own copy, which may be ahead of the receipt. */
export function CharacterView({ receipt }: { receipt: string }) {
  const id = address.value.character;
  return id && saved(id) ? (
    <StoredCharacter key={id} id={id} />
  ) : (
    <LinkedCharacter receipt={receipt} />
  );
}
