// Opening a room, and pasting a link: a popover has no address bar.

import { useSignal } from "@preact/signals";
import { RollwrightError } from "@rollwright/client";
import { OpeningForm } from "../../page/src/room/HostingView";
import { readRoomLink, type SharedRoom } from "../../page/src/room/links";
import { useGame, useGames } from "../../page/src/store/games";
import { acceptHostKeys, acceptTicket, hostKeys } from "../../page/src/store/rooms";
import { storedForm } from "../../page/src/store/storage";
import { Form } from "../../page/src/ui/actions";
import { Select, TextField } from "../../page/src/ui/fields";
import { Note, QueryFallback } from "../../page/src/ui/layout";
import { shareRoom } from "./metadata";

const share = (id: string) => shareRoom({ id, invite: hostKeys(id)?.invite ?? "" });

function GameForm({ id }: { id: string }) {
  const answer = useGame(id);
  if (!answer.value) return <QueryFallback query={answer} />;
  if (!answer.value.methods.length) return <Note>This game has no way to make a character.</Note>;
  return <OpeningForm game={answer.value} onOpened={share} />;
}

export function StartForm() {
  const answer = useGames();
  const [form, setForm] = storedForm("owlbear", { game: "" });
  const games = answer.value ?? [];
  const chosen = games.find(({ id }) => id === form.game) ?? games[0];
  if (!chosen) return <QueryFallback query={answer} />;
  return (
    <>
      <Select
        label="Game"
        items={games.map(({ id, name }) => ({ key: id, name }))}
        value={chosen.id}
        onChange={(id) => setForm({ game: id })}
      />
      <GameForm key={chosen.id} id={chosen.id} />
    </>
  );
}

interface LinkProps {
  room: SharedRoom | null;
  isGm: boolean;
  onUsed: () => void;
}

/** A seat's link gives this device that seat. A GM's host link makes its room the table's. */
export function LinkForm({ room, isGm, onUsed }: LinkProps) {
  const link = useSignal("");
  const type = (text: string) => {
    link.value = text;
  };
  async function accept() {
    const keys = readRoomLink(link.value);
    const { room: id, ticket, host } = keys;
    if (id !== room?.id && !(host && isGm))
      throw new RollwrightError("INVALID_INPUT", "That link is of another room than this table’s.");
    if (ticket) await acceptTicket(id, ticket);
    if (host) await acceptHostKeys(id, { ...keys, host });
    if (id !== room?.id) await share(id);
    type("");
    onUsed();
  }
  return (
    <Form submitLabel="Use link" kind="quiet" onSubmit={accept}>
      <Note>
        Paste your seat’s link, or a host link. If yours is lost, the GM can make a new one.
      </Note>
      <TextField label="Link" isRequired value={link.value} onChange={type} />
    </Form>
  );
}
