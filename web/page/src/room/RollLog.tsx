// All that happened, newest first. Its dice were rolled again in this browser.

import { useSignal } from "@preact/signals";
import type { RollVerdict, RoomEvent } from "@rollwright/client";
import { Tray } from "../dice/Tray";
import { nameOf } from "../names";
import { Button } from "../ui/actions";
import { Card, Note } from "../ui/layout";
import { outcomeOf, titleOf } from "./rollWords";
import { seatName, type Table } from "./table";

const PAGE = 30;
/** A tabletop that frames the page names the frame, and rolls for the same seat from its chat. */
const SENT_ELSEWHERE =
  window.name === "tabletop"
    ? "Sent from the chat, or from another device."
    : "Sent from another device with your seat's link.";
const MARKS = {
  verified: "✓ Verified",
  consistent: "Proved at the reveal",
  failed: "Not verified",
  newer: "Not checked",
};

export const Mark = ({ status }: Pick<RollVerdict, "status">) => (
  <span class={`badge ${status}`}>{MARKS[status]}</span>
);

function changeText({ game }: Table, { change }: RoomEvent) {
  const attribute = change?.attribute ? nameOf(game.attributes, change.attribute) : "every score";
  const texts: Record<string, string> = {
    BONUS: `raised ${attribute} by ${change?.amount}`,
    FALL: `lowered ${attribute} by ${change?.amount}`,
    DROP: `dropped ${attribute} to ${change?.score}`,
    RECOVERY: `recovered ${attribute}`,
    UNDO: "took back a change of a score",
  };
  return texts[change?.kind ?? ""];
}

function remarkOn(table: Table, event: RoomEvent) {
  const name = seatName(table, event.seat);
  const texts: Partial<Record<RoomEvent["kind"], string>> = {
    OPENED: "The room opened.",
    JOINED: `${event.name} joined.`,
    SEAT_ADDED: `The host seated ${event.name}.`,
    SEAT_RENAMED: `The host renamed seat ${event.seat} to ${event.name}.`,
    SEAT_RETIRED: `The host retired ${name}.`,
    TICKET_REPLACED: `The host replaced ${name}'s link.`,
    REROLL_ALLOWED: `The host granted ${name} a re-roll.`,
    CHANGES_ALLOWED: `The host granted ${name} a rebuild.`,
    DOOR_OPENED: "The host opened the door.",
    DOOR_CLOSED: "The host closed the door.",
    INVITE_REPLACED: "The host replaced the invitation.",
    SUBMITTED: `${name} handed in a character.`,
    CHANGED: `${name} ${changeText(table, event)}.`,
    CLOSED: "The host ended all rolling.",
    REVEALED: "The room's secret was published.",
  };
  return texts[event.kind];
}

/** A check's numbers, which everyone can hold against the sheet. */
function termsOf({ check }: RoomEvent, reached: number) {
  const stages = check?.stages.slice(0, reached) ?? [];
  const terms = stages.flatMap(({ add, atLeast, atMost }) => [
    ...add
      .filter(({ formula }) => formula !== "0")
      .map((each) => `${each.name} ${each.formula.replace(/^(?!-)/, "+")}`),
    atLeast !== null && `needs ${atLeast} or more`,
    atMost !== null && `needs ${atMost} or less`,
  ]);
  return terms.filter(Boolean).join(" · ");
}

export function RollResult({ roll, ...table }: Table & { roll: RollVerdict }) {
  const { game, view } = table;
  const { kind, results, success, isVoid, sender } = roll;
  const event: RoomEvent | undefined = view.events[roll.event - view.firstEvent];
  const caption = ({ name, formula }: RollVerdict["results"][number]) =>
    kind === "ROLLED" ? "" : name ? nameOf(game.parts, name) : formula;
  return (
    <>
      {success !== null && <b class={success ? "good" : "bad"}>{outcomeOf(roll, event)}</b>}
      <Tray rolls={results} captions={results.map(caption)} />
      <Note>
        {isVoid
          ? "The dice ran past a limit, so this roll is void."
          : event && termsOf(event, results.length)}
      </Note>
      <Note>{sender === "elsewhere" && SENT_ELSEWHERE}</Note>
    </>
  );
}

export function RollLog(table: Table) {
  const { events, rolls } = table.view;
  const shown = useSignal(PAGE);
  const rollAt = new Map(rolls.slice(-shown.value).map((roll) => [roll.event, roll]));
  function entry(event: RoomEvent) {
    const roll = rollAt.get(event.number);
    if (!roll)
      return (
        <li key={event.number} class="remark">
          {remarkOn(table, event)}
        </li>
      );
    return (
      <li key={event.number} class="roll">
        <header>
          <p>
            <b>{seatName(table, roll.seat)}</b> {titleOf(roll, event)}
          </p>
          <Mark status={roll.status} />
        </header>
        <RollResult {...table} roll={roll} />
      </li>
    );
  }
  return (
    <Card title="Rolls">
      <div role="log">
        <ol class="log">{events.slice(-shown.value).reverse().map(entry)}</ol>
      </div>
      {events.length > shown.value && (
        <Button
          onPress={() => {
            shown.value += 3 * PAGE;
          }}
        >
          Show earlier
        </Button>
      )}
      <Note>
        {table.view.firstEvent > 1 &&
          events.length <= shown.value &&
          "Earlier rolls are in the transcript, under Seats, Proof."}
      </Note>
    </Card>
  );
}
