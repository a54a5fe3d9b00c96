// A player's own character: made with the usual tools, handed in, and played.

import { type Draft, whenSaved } from "../character/draft";
import { missingOf } from "../character/summary";
import { Workbench } from "../character/Workbench";
import { linkTo } from "../store/address";
import { sheetOf } from "../store/characters";
import { editsOf, save } from "../store/edits";
import { announce } from "../store/notices";
import { useQuery } from "../store/service";
import { Button, ConfirmButton, copy } from "../ui/actions";
import { Card, Disclosure, Note, QueryFallback } from "../ui/layout";
import { canRoll, roomCheckRoller } from "./Rolling";
import { isPlayKind } from "./rollWords";
import { methodsOpenTo, Starter } from "./Starter";
import { characterId, syncSeat } from "./seatCharacter";
import { isFormat1, type Seated } from "./table";

const isHandedIn = ({ seat }: Seated, { id, character }: Draft) =>
  seat.isSubmitted && seat.character?.receipt === character.receipt && !editsOf(id).length;

function HandIn({ table, draft }: { table: Seated; draft: Draft }) {
  const missing = missingOf(draft.game, draft.character);
  async function handIn() {
    const { receipt } = await whenSaved(draft);
    await table.room.submit(isFormat1(table) ? { receipt } : {});
    await syncSeat(table);
    announce("Handed in.");
  }
  if (isHandedIn(table, draft))
    return (
      <span class={`badge ${missing[0] ? "newer" : "verified"}`}>
        {missing[0] ? "Handed in unfinished" : "Handed in"}
      </span>
    );
  if (!missing.length)
    return (
      <Button kind="primary" onPress={handIn}>
        Hand in
      </Button>
    );
  return (
    <ConfirmButton
      question={`It still lacks ${missing.join(", ")}. Hand it in as it is?`}
      onPress={handIn}
    >
      Hand in
    </ConfirmButton>
  );
}

export function OwnSeat(table: Seated) {
  const { room, view, game, seat } = table;
  const id = characterId(table);
  // Dice and checks leave the character as it is.
  const lastEvent = view.events.findLast(
    (event) => event.seat === seat.number && !isPlayKind(event),
  )?.number;
  const followed = useQuery(
    [id, lastEvent, seat.character?.receipt, room.keys.ticket],
    async () => {
      await syncSeat(table);
      return true;
    },
  );
  const character = sheetOf(id);
  if (!character && (!followed.value || seat.character)) return <QueryFallback query={followed} />;
  if (!character)
    return (
      <div class="narrow">
        <Card title="Make your character">
          <Starter {...table} />
        </Card>
      </div>
    );

  async function inRoom(roll: () => Promise<unknown>) {
    await save(id);
    await roll().finally(() => syncSeat(table));
  }
  const dice = isFormat1(table)
    ? undefined
    : {
        rollFor: (key: string) => inRoom(() => room.rollValues([key])),
        complete: () => inRoom(() => room.completeCharacter()),
      };
  const draft = { id, game, character, dice };
  const mayReroll = seat.rerollAllowed && seat.attempts.length === 1 && !view.isClosed;
  const notices = (
    <>
      {mayReroll && (
        <div class="row finding">
          <ConfirmButton
            question="The new scores replace these, and that cannot be undone."
            onPress={() => inRoom(() => room.rerollScores())}
          >
            Take the re-roll that the host granted
          </ConfirmButton>
        </div>
      )}
      {seat.isSubmitted && !isHandedIn(table, draft) && (
        <p class="finding">
          The table and your checks still use the character that you handed in.
          {seat.needsGrant && " Other scores or choices now need the host's leave."}
        </p>
      )}
    </>
  );
  return (
    <>
      {notices}
      <Workbench
        {...draft}
        onCheck={canRoll(table) && seat.character ? roomCheckRoller(table) : undefined}
        actions={<HandIn table={table} draft={draft} />}
        hasScoreChanges={!isFormat1(table) && Boolean(seat.character)}
      >
        {methodsOpenTo(table).length > 0 && (
          <Disclosure title="Correct your scores">
            <Starter {...table} />
          </Disclosure>
        )}
        <Disclosure title="Use another device">
          <Note>Whoever holds this link can play your seat. Keep it to yourself.</Note>
          <Button onPress={() => copy(linkTo({ room: room.id, ticket: room.keys.ticket ?? "" }))}>
            Copy my seat's link
          </Button>
        </Disclosure>
      </Workbench>
    </>
  );
}
