// What a room's rolls are held to, and the evidence for those who ask.

import type { RoomMethod } from "@rollwright/client";
import { nameOf } from "../names";
import { linkTo } from "../store/address";
import { client } from "../store/service";
import { Button, ConfirmButton, copy } from "../ui/actions";
import { Card, Disclosure, Note, Pairs, Warnings } from "../ui/layout";
import type { Table } from "./table";

const VERDICTS = {
  verified: "This browser has worked out every die again, and all of them agree.",
  consistent: "All agrees so far. Some rolls can be proved only once the host reveals the secret.",
  newer: "This room needs a newer version of this page. Reload it.",
  failed: "This room fails verification. Do not trust its rolls.",
};

/** Out of sight while all is well. */
export function VerificationAlert({ room, view: { verdict } }: Table) {
  const { status, faults } = verdict;
  if (status !== "failed" && status !== "newer") return null;
  return (
    <div class={`finding stack ${status}`} role="alert">
      {[VERDICTS[status], ...faults].map((text) => (
        <p>{text}</p>
      ))}
      {status === "failed" && (
        <ConfirmButton
          question="Do this only if the server was restored from a backup. This browser then forgets the rolls that it saw."
          onPress={() => room.acceptHistory()}
        >
          Check again from the start
        </ConfirmButton>
      )}
    </div>
  );
}

/** What the verifier holds a method to, whatever the server calls it. */
function termsOf({ kind, formula, budget, costs, scores, inOrder }: RoomMethod) {
  if (formula) return inOrder ? `${formula}, in order` : formula;
  if (kind !== "POINT_BUY") return scores?.join(", ");
  return `${budget} points: ${costs?.map(({ score, points }) => `${score} for ${points}`).join(", ")}`;
}

export const Rules = ({ rules: { methods }, game }: Table) => (
  <Card title="How scores are made">
    <Pairs
      kind="written"
      pairs={methods.map((each) => [nameOf(game.methods, each.key), termsOf(each)])}
    />
    <Warnings texts={methods.map(({ houseRule }) => houseRule)} />
  </Card>
);

/** After a reload, the view of a long room holds only its last events. */
async function download({ room, view: { format, events, firstEvent } }: Table) {
  const transcript =
    firstEvent > 1 ? await client.roomTranscript({ room: room.id }) : { format, events };
  const file = new Blob([JSON.stringify(transcript)], { type: "application/json" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: "transcript.json" }).click();
  URL.revokeObjectURL(href);
}

export function Proof(table: Table) {
  const { room, rules, view } = table;
  const { status, head } = view.verdict;
  const secret = view.events.findLast(({ kind }) => kind === "REVEALED")?.secret;
  return (
    <Disclosure title="Proof">
      <p class={`finding ${status}`}>{VERDICTS[status]}</p>
      <Note>
        The server is bound to each roll's secret before it sees the player's random text, so
        neither can choose the dice. To check without this page, save the transcript and run{" "}
        <code>rollwright verify</code>.
      </Note>
      <Pairs
        kind="written"
        pairs={[
          ["Commitment", <code>{rules.commitment}</code>],
          ["Secret", secret ? <code>{secret}</code> : "Sealed"],
          ["Head", <code>{head}</code>],
        ]}
      />
      <div class="row">
        <Button onPress={() => download(table)}>Save transcript</Button>
        <Button onPress={() => copy(linkTo({ room: room.id }))}>Copy link for onlookers</Button>
      </div>
    </Disclosure>
  );
}
