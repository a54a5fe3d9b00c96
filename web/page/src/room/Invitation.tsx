// The one link that the host shares, and joining by it.

import { encode } from "uqr";
import { linkTo } from "../store/address";
import { hostKeys } from "../store/rooms";
import { client, useQuery } from "../store/service";
import { storedForm } from "../store/storage";
import { Button, copy, Form } from "../ui/actions";
import { TextField } from "../ui/fields";
import { Card, Note } from "../ui/layout";
import { isCurrentInvite, refuseLink } from "./links";
import { isFormat1, type Table } from "./table";

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the link">
      <path d={squares.join("")} shape-rendering="crispEdges" />
    </svg>
  );
}

export const SharedLink = ({ label, link }: { label: string; link: string }) => (
  <div class="invitation">
    <label class="field">
      <span>{label}</span>
      <input readOnly value={link} onFocus={({ currentTarget }) => currentTarget.select()} />
    </label>
    <Button label={`Copy: ${label}`} onPress={() => copy(link)}>
      Copy
    </Button>
  </div>
);

const LOOPBACK =
  "This address works only on this computer. For other devices, open the page by its address on your network.";
const NO_INVITE =
  "The current invitation is on another device. Open that device's host link here, or replace the invitation under Host's tools.";

const isLoopback = () => ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export function Invitation(table: Table) {
  const { room, view } = table;
  const keys = hostKeys(room.id);
  const link = linkTo({ room: room.id, invite: keys?.invite });
  const canBeJoined = !isFormat1(table) && !view.isClosed;
  const replacedAt = view.events.findLast(({ kind }) => kind === "INVITE_REPLACED")?.number;
  const isCurrent = useQuery([link, replacedAt], async () =>
    canBeJoined && keys?.invite ? isCurrentInvite(client, room.id, keys) : false,
  );
  if (!canBeJoined)
    return (
      <Card title="Invite onlookers">
        <SharedLink label="Link to watch" link={linkTo({ room: room.id })} />
      </Card>
    );
  let content = (
    <>
      <QrCode text={link} />
      <SharedLink label="Link to join" link={link} />
      <Note>{isLoopback() && LOOPBACK}</Note>
    </>
  );
  if (!keys?.invite || (isCurrent.value === false && !isCurrent.isLoading))
    content = <Note>{NO_INVITE}</Note>;
  if (!view.isDoorOpen) content = <Note>The door is closed, so nobody can join.</Note>;
  return (
    <Card title="Invite your players">
      {content}
      <Button onPress={() => room.host.setDoor(!view.isDoorOpen)}>
        {view.isDoorOpen ? "Close the door" : "Open the door"}
      </Button>
    </Card>
  );
}

export function Joining({
  room,
  view,
  invite,
  name = "",
}: Table & { invite: string; name?: string }) {
  const [form, setForm] = storedForm("player", { name });
  return (
    <div class="narrow">
      <Card title="Join this table">
        {view.isDoorOpen ? (
          <Form
            submitLabel="Join"
            onSubmit={() =>
              room.join({ name: form.name, invite }).catch(refuseLink("invitation", ["FORBIDDEN"]))
            }
          >
            <TextField
              label="Your name"
              isRequired
              value={form.name}
              onChange={(text) => setForm({ name: text })}
            />
          </Form>
        ) : (
          <Note>The door is closed. You can watch, or ask the host to open it.</Note>
        )}
      </Card>
    </div>
  );
}
