// The host's care of the room, and of one seat.

import { hasCode } from "@rollwright/client";
import { linkTo } from "../store/address";
import { announce } from "../store/notices";
import { forgetRoom, hostKeys, issuedTicket, keepHostKeys, keepIssuedTicket } from "../store/rooms";
import type { ShownSeat } from "../store/seats";
import { client, useQuery } from "../store/service";
import { storedForm } from "../store/storage";
import { Button, ConfirmButton, copy, Form } from "../ui/actions";
import { TextField } from "../ui/fields";
import { Disclosure, Note } from "../ui/layout";
import { SharedLink } from "./Invitation";
import { isCurrentTicket } from "./links";
import { isFormat1, type Table } from "./table";

interface NameProps {
  /** What the typed name is kept under. */
  form: string;
  label: string;
  submitLabel: string;
  onName: (name: string) => Promise<unknown>;
}

function NameForm({ form, label, submitLabel, onName }: NameProps) {
  const [{ name }, setForm] = storedForm(form, { name: "" });
  const submit = () => onName(name).then(() => setForm({ name: "" }));
  return (
    <Form submitLabel={submitLabel} kind="quiet" onSubmit={submit}>
      <TextField
        label={label}
        isRequired
        value={name}
        onChange={(text) => setForm({ name: text })}
      />
    </Form>
  );
}

export function HostTools({ onDeleted, ...table }: Table & { onDeleted: () => unknown }) {
  const { room, view } = table;
  const { id } = room;
  const isOpen = !isFormat1(table) && !view.isClosed;
  const { host, invite, tickets } = hostKeys(id) ?? { host: room.keys.hostKey ?? "" };
  async function addSeat(name: string) {
    const { seat, ticket } = await room.host.addSeat(name);
    keepIssuedTicket(id, seat.number, ticket);
  }
  async function deleteRoom() {
    await room.host.delete().catch((error) => {
      // A retry after a lost reply finds it gone.
      if (!hasCode(error, "NOT_FOUND")) throw error;
    });
    announce("The room is deleted.");
    forgetRoom(id);
    await onDeleted();
  }
  return (
    <>
      {isOpen && !view.seat && (
        <Disclosure title="Take a seat yourself">
          <NameForm
            form="own-seat"
            label="Your name"
            submitLabel="Take a seat"
            onName={(name) => room.host.takeSeat(name)}
          />
        </Disclosure>
      )}
      {isOpen && (
        <Disclosure title="Seat a player">
          <NameForm form="new-seat" label="Player's name" submitLabel="Add seat" onName={addSeat} />
        </Disclosure>
      )}
      <Disclosure title="Host's tools">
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
        <ConfirmButton
          question="Delete this room for everyone, with its rolls and its seats' characters? That cannot be undone."
          onPress={deleteRoom}
        >
          Delete the room
        </ConfirmButton>
      </Disclosure>
    </>
  );
}

/** The seat's link, if this device issued it and no other has replaced it since. */
function SeatLink({ room, seat }: { room: string; seat: ShownSeat }) {
  const ticket = issuedTicket(room, seat.number);
  const isCurrent = useQuery([ticket, seat.replacedTickets], async () =>
    ticket && seat.replacedTickets ? isCurrentTicket(client, room, ticket) : true,
  );
  if (!ticket || isCurrent.isLoading || isCurrent.value === false) return null;
  return <SharedLink label={`Link for ${seat.name} alone`} link={linkTo({ room, ticket })} />;
}

export function SeatTools({ seat, ...table }: Table & { seat: ShownSeat }) {
  const { room, view, rules } = table;
  const { number, name, attempts, rerollAllowed } = seat;
  const isOld = isFormat1(table);
  const mayReroll =
    attempts.length === 1 && !rerollAllowed && !view.isClosed && (rules.hasReroll || !isOld);
  async function replaceTicket() {
    keepIssuedTicket(room.id, number, (await room.host.replaceTicket(number)).ticket);
  }
  if (seat.isRetired) return null;
  return (
    <>
      <SeatLink room={room.id} seat={seat} />
      {(mayReroll || !isOld) && (
        <Disclosure title={`Manage ${name}`}>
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
              submitLabel="Rename"
              onName={(text) => room.host.renameSeat(number, text)}
            />
          )}
        </Disclosure>
      )}
    </>
  );
}
