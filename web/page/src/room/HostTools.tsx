// The host's care of the room, and of one seat.

import type { Seat } from "@rollwright/client";
import { linkTo } from "../store/address";
import { hostKeys, keepHostKeys, keepIssuedTicket } from "../store/rooms";
import { keptForm } from "../store/storage";
import { Button, ConfirmButton, copy, Form } from "../ui/actions";
import { TextField } from "../ui/fields";
import { Fold, Note } from "../ui/layout";
import { SharedLink } from "./Invitation";
import { isFirstFormat, type Table } from "./table";

interface NameProps {
  /** What the typed name is kept under. */
  form: string;
  label: string;
  verb: string;
  onName: (name: string) => Promise<unknown>;
}

function NameForm({ form, label, verb, onName }: NameProps) {
  const [{ name }, change] = keptForm(form, { name: "" });
  const submit = () => onName(name).then(() => change({ name: "" }));
  return (
    <Form verb={verb} kind="quiet" onSubmit={submit}>
      <TextField
        label={label}
        isRequired
        value={name}
        onChange={(text) => change({ name: text })}
      />
    </Form>
  );
}

export function HostTools(table: Table) {
  const { room, view } = table;
  const { id } = room;
  const isOpen = !isFirstFormat(table) && !view.isClosed;
  const { host, invite, tickets } = hostKeys(id) ?? { host: room.keys.hostKey ?? "" };
  async function addSeat(name: string) {
    const { seat, ticket } = await room.host.addSeat(name);
    keepIssuedTicket(id, seat.number, ticket);
  }
  return (
    <>
      {isOpen && !view.seat && (
        <Fold title="Take a seat yourself">
          <NameForm
            form="own-seat"
            label="Your name"
            verb="Take a seat"
            onName={(name) => room.host.takeSeat(name)}
          />
        </Fold>
      )}
      {isOpen && (
        <Fold title="Seat a player">
          <NameForm form="new-seat" label="Player's name" verb="Add seat" onName={addSeat} />
        </Fold>
      )}
      <Fold title="Host's tools">
        {/* The key comes last, so that a link which is cut off anywhere is refused. */}
        <Button onPress={() => copy(linkTo({ room: id, invite, tickets, host }))}>
          Copy host link
        </Button>
        <Note>It gives your rights to another device. Keep it to yourself.</Note>
        {isOpen && (
          <ConfirmButton
            question="The link that you shared will stop working. Players who have joined keep their seats."
            onPress={async () => keepHostKeys(id, { invite: await room.host.replaceInvite() })}
          >
            Replace the invitation
          </ConfirmButton>
        )}
        {!view.isRevealed && (
          <ConfirmButton
            question="End all rolling in this room for good, and publish its secret?"
            onPress={() => room.host.reveal()}
          >
            End rolling and reveal
          </ConfirmButton>
        )}
      </Fold>
    </>
  );
}

export function SeatTools({ seat, ...table }: Table & { seat: Seat }) {
  const { room, view, rules } = table;
  const { number, name, attempts, rerollAllowed } = seat;
  const ticket = hostKeys(room.id)?.tickets?.split(",")[number - 1];
  const isOld = isFirstFormat(table);
  const mayReroll =
    attempts.length === 1 && !rerollAllowed && !view.isClosed && (rules.hasReroll || !isOld);
  async function replaceTicket() {
    keepIssuedTicket(room.id, number, (await room.host.replaceTicket(number)).ticket);
  }
  if (seat.isRetired) return null;
  return (
    <>
      {ticket && (
        <SharedLink label={`Link for ${name} alone`} link={linkTo({ room: room.id, ticket })} />
      )}
      {(mayReroll || !isOld) && (
        <Fold title={`Manage ${name}`}>
          <div class="row">
            {mayReroll && (
              <Button onPress={() => room.host.allowReroll(number)}>
                {rules.hasReroll ? "Allow a re-roll" : "Allow a re-roll, as a house rule"}
              </Button>
            )}
            {!isOld && seat.character && !seat.changesAllowed && (
              <Button onPress={() => room.host.allowChanges(number)}>Allow a rebuild</Button>
            )}
            {!isOld && (
              <>
                <ConfirmButton
                  question={`${name}'s devices lose the seat until you send the new link.`}
                  onPress={replaceTicket}
                >
                  Replace a lost link
                </ConfirmButton>
                <ConfirmButton
                  question={`${name} can never roll again. The rolls stay.`}
                  onPress={() => room.host.retireSeat(number)}
                >
                  Retire
                </ConfirmButton>
              </>
            )}
          </div>
          {!isOld && (
            <NameForm
              form={`rename:${room.id}:${number}`}
              label="New name"
              verb="Rename"
              onName={(text) => room.host.renameSeat(number, text)}
            />
          )}
        </Fold>
      )}
    </>
  );
}
