// A room's seats. Names and scores are the verifier's; the rest is the server's word.

import { hasCode, type RoomView } from "@rollwright/client";
import { caveatsOf, missingOf } from "../character/summary";
import { characterName, nameOf } from "../names";
import { linkTo } from "../store/address";
import { showPopup } from "../store/notices";
import type { ShownSeat } from "../store/seats";
import { client } from "../store/service";
import { Button } from "../ui/actions";
import { Card, Note, Pairs, Warnings } from "../ui/layout";
import { SeatTools } from "./HostTools";
import type { Table } from "./table";

interface Props extends Table {
  onOpenOwn: () => void;
}

type Checked = RoomView["verdict"]["seats"][number];

function stateOf({ status, isRetired }: Checked, seat?: ShownSeat): [kind: string, text: string] {
  if (status === "failed") return ["failed", "Failed"];
  if (isRetired) return ["", "Retired"];
  if (!seat?.character) return ["", "No character yet"];
  if (!seat.isSubmitted) return ["", "Rolled"];
  return seat.character.missing.length ? ["newer", "Unfinished"] : ["verified", "Handed in"];
}

async function showProgress({ game }: Table, { name, session }: ShownSeat) {
  const found = await client
    .session({ id: session ?? "" }, { fields: "character.missing" })
    .catch((error) => {
      if (!hasCode(error, "NOT_FOUND")) throw error;
    });
  const missing = found?.character?.missing?.map((key) => nameOf(game.parts, key)) ?? ["Scores"];
  const text = missing.length
    ? `Still to do: ${missing.join(", ")}.`
    : "Finished, and not handed in yet.";
  showPopup(name, <p>{text}</p>);
}

export const OpenCopy = ({ receipt }: { receipt: string }) => (
  <a class="button" href={linkTo({ receipt })} target="_blank" rel="noreferrer">
    Open a copy
  </a>
);

function SeatItem({ checked, onOpenOwn, ...table }: Props & { checked: Checked }) {
  const { room, view, rules, game } = table;
  const { number, name, scores, formerNames, replacedTickets } = checked;
  const seat: ShownSeat | undefined = view.seats[number - 1];
  const character = seat?.character;
  const [kind, state] = stateOf(checked, seat);
  const isMisreported = character?.sheet.scores.some(
    ({ attribute, assigned }) => assigned !== scores[rules.attributes.indexOf(attribute)],
  );
  const picks = character?.choices.filter(({ list }) => !list).flatMap(({ names }) => names);
  const about = [character && characterName(character), ...(picks?.slice(0, 2) ?? [])];
  const remarks = [
    formerNames.length > 0 && `Formerly ${formerNames.join(", ")}.`,
    replacedTickets > 0 &&
      `Its link was replaced ${replacedTickets === 1 ? "once" : `${replacedTickets} times`}.`,
    seat?.isSubmitted &&
      character?.missing[0] &&
      `Handed in without ${missingOf(game, character).join(", ")}.`,
    seat?.rerollAllowed && (seat.attempts.length > 1 ? "Took a re-roll." : "A re-roll is granted."),
    seat?.rerollSuggested && "The game suggests a re-roll for a set this low.",
    seat?.changesAllowed && "A rebuild is granted.",
  ];
  return (
    <li class="seat" aria-label={`Seat ${number}`}>
      <header>
        <h3>
          {name}
          <small>{about.filter(Boolean).join(" · ")}</small>
        </h3>
        <span class={`badge ${kind}`}>{state}</span>
      </header>
      <Warnings
        texts={[
          ...(character ? caveatsOf(character) : []),
          isMisreported &&
            kind !== "failed" &&
            "The server's sheet has other scores than these, which follow from the room's events.",
        ]}
      />
      <Pairs
        kind="derived"
        pairs={scores.map((score, at) => [nameOf(game.attributes, rules.attributes[at]), score])}
      />
      <Note>{remarks.filter(Boolean).join(" ")}</Note>
      <div class="row">
        {number === view.seat ? (
          <Button onPress={onOpenOwn}>Open the sheet</Button>
        ) : (
          character && <OpenCopy receipt={character.receipt} />
        )}
        {room.keys.hostKey && seat?.session && !seat.isSubmitted && number !== view.seat && (
          <Button onPress={() => showProgress(table, seat)}>What is left?</Button>
        )}
      </div>
      {room.keys.hostKey && seat && <SeatTools {...table} seat={seat} />}
    </li>
  );
}

export function Seats(props: Props) {
  const { seats } = props.view.verdict;
  return (
    <Card title="Seats">
      <Note>{!seats.length && "Nobody has joined yet."}</Note>
      <ol class="seats">
        {seats.map((checked) => (
          <SeatItem key={checked.number} {...props} checked={checked} />
        ))}
      </ol>
    </Card>
  );
}
