// The Owlbear Rodeo extension: the page's room, for the room that this table shares.

import OBR, { type Player } from "@owlbear-rodeo/sdk";
import { signal } from "@preact/signals";
import { hasCode } from "@rollwright/client";
import { render } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SharedRoom } from "../../page/src/room/links";
import { Room } from "../../page/src/room/Room";
import { start } from "../../page/src/start";
import { shownGame } from "../../page/src/store/games";
import { hostKeys } from "../../page/src/store/rooms";
import { client, useQuery } from "../../page/src/store/service";
import { isPersistent } from "../../page/src/store/storage";
import { Button } from "../../page/src/ui/actions";
import { Credit } from "../../page/src/ui/Credit";
import { Card, Disclosure, Note, Warnings } from "../../page/src/ui/layout";
import { Notices } from "../../page/src/ui/Notices";
import { LinkForm, StartForm } from "./forms";
import { onSharedRoom, shareRoom } from "./metadata";
import "./style.css";

const shared = signal<SharedRoom | null>(null);
const player = signal<Pick<Player, "name" | "role">>({ name: "", role: "PLAYER" });
/** Counts the links that were used, after which the room is opened again with their keys. */
const links = signal(0);

const NO_STORAGE_WARNING =
  "This browser lets an extension keep nothing, so a reload loses your seat or your rights as host. Copy your link first, or allow this site's data.";

const isGm = () => player.value.role === "GM";

function NoRoom({ reason }: { reason: string }) {
  return (
    <Card title={isGm() ? "Start a room" : "No room yet"}>
      <Note>{reason}</Note>
      {isGm() ? <StartForm /> : <Note>When the GM starts one, you can join it here.</Note>}
    </Card>
  );
}

const SHARING = (
  <Card title="Your table can join">
    <Note>Each player opens Rollwright here in Owlbear Rodeo, and taps Join.</Note>
  </Card>
);

function SharedTable({ id, invite }: SharedRoom) {
  const found = useQuery([id], () => client.room({ id }, { fields: "id" }));
  const [isReplacing, replace] = useState(false);
  const ownInvite = hostKeys(id)?.invite;
  // Only a replacement made here is shared, since another device's may be newer than this one's.
  const lastInvite = useRef(ownInvite);
  useLayoutEffect(() => {
    if (ownInvite && ownInvite !== lastInvite.current) shareRoom({ id, invite: ownInvite });
    lastInvite.current = ownInvite;
  }, [ownInvite]);
  if (hasCode(found.error, "NOT_FOUND", "INVALID_INPUT"))
    return <NoRoom reason="This table’s room has expired, or was deleted." />;
  if (isReplacing && isGm())
    return (
      <>
        <NoRoom reason="A new room replaces this one for the whole table." />
        <Button onPress={() => replace(false)}>Keep this room</Button>
      </>
    );
  return (
    <>
      <Room
        key={links.value}
        id={id}
        invite={invite}
        name={player.value.name}
        sharing={SHARING}
        onDeleted={() => shareRoom(null)}
      />
      {isGm() && <Button onPress={() => replace(true)}>Start a new room</Button>}
    </>
  );
}

const Popover = () => (
  <>
    <main class="compact">
      <Warnings texts={[!isPersistent.value && NO_STORAGE_WARNING]} />
      {shared.value ? (
        <SharedTable key={shared.value.id} {...shared.value} />
      ) : (
        <NoRoom reason="In a room, everyone makes a character, and every browser verifies each roll." />
      )}
      {(shared.value || isGm()) && (
        <Disclosure title="Came from another device?">
          <LinkForm room={shared.value} isGm={isGm()} onUsed={() => links.value++} />
        </Disclosure>
      )}
    </main>
    <footer>
      {shownGame.value && <Credit {...shownGame.value} />}
      <a href="../client/licenses.txt" target="_blank" rel="noreferrer">
        Licences
      </a>
    </footer>
    <Notices />
  </>
);

OBR.onReady(async () => {
  const [name, role] = await Promise.all([OBR.player.getName(), OBR.player.getRole()]);
  player.value = { name, role };
  OBR.player.onChange(({ name, role }) => {
    // It is also told of every selection on the map.
    if (name !== player.value.name || role !== player.value.role) player.value = { name, role };
  });
  await onSharedRoom((room) => {
    if (JSON.stringify(room) !== JSON.stringify(shared.value)) shared.value = room;
  });
  start();
  document.body.replaceChildren();
  render(<Popover />, document.body);
});
