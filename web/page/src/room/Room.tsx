// A room, live, for its host, a player or an onlooker. It reads no address, so that any entry
// point can show it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Sheet } from "../character/Sheet";
import { nameOf } from "../names";
import { useGame } from "../store/games";
import { closePopup } from "../store/notices";
import { keepTicket, noteVisit, useRoom } from "../store/rooms";
import { isRetryable } from "../store/service";
import { storedView } from "../store/storage";
import { ErrorMessage, Errors, Note, QueryFallback, Warnings } from "../ui/layout";
import { Tabs } from "../ui/navigation";
import { HostTools } from "./HostTools";
import { Invitation, Joining } from "./Invitation";
import { OwnSeat } from "./OwnSeat";
import { Proof, Rules, VerificationAlert } from "./Proof";
import { Rolling } from "./Rolling";
import { RollLog } from "./RollLog";
import { OpenCopy, Seats } from "./Seats";
import { keptSheet } from "./seatCharacter";
import type { Table } from "./table";

const CONNECTIONS: Record<string, string> = {
  live: "Live",
  polling: "Live, by polling",
  offline: "Offline, trying again",
};
const TABS = { rolls: "Rolls", seats: "Seats" };
const PLAYER_TABS = { character: "Character", ...TABS };

interface Props {
  id: string;
  /** Lets its holder join. */
  invite?: string;
  /** Which of this browser's seats; by default the latest. */
  seat?: string;
  /** The name to offer for joining. */
  name?: string;
  /** What the host sees in place of the invitation's link and QR code. */
  sharing?: ComponentChildren;
  /** Told this browser's ticket, once it has a seat. */
  onSeated?: (ticket: string) => void;
  /** Called once the host has deleted the room here. */
  onDeleted: () => unknown;
}

function useVisit({ room, view, game }: Table, onSeated: Props["onSeated"]) {
  const { ticket, hostKey } = room.keys;
  const names = view.verdict.seats.map(({ name }) => name);
  const roles = [hostKey && "Hosting", view.seat && `Playing ${names[view.seat - 1]}`];
  const detail = `${game.name} · ${roles.filter(Boolean).join(" · ") || "Watching"}`;
  const title = names.join(", ").slice(0, 60) || "An empty room";
  useLayoutEffect(() => {
    if (view.seat && ticket) {
      keepTicket(room.id, view.seat, ticket);
      onSeated?.(ticket);
    }
    noteVisit({ room: room.id, seat: hostKey ? undefined : view.seat?.toString() }, title, detail);
  }, [title, detail, ticket]);
}

function OpenRoom({
  invite,
  name,
  sharing,
  onSeated,
  onDeleted,
  status,
  ...table
}: Table & Omit<Props, "id"> & { status: string }) {
  const { room, view, rules, game } = table;
  const seat = view.seat ? view.seats[view.seat - 1] : undefined;
  const isHost = Boolean(room.keys.hostKey);
  const [kept, setView] = storedView<{ tab?: string }>(`room:${room.id}:${view.seat}`, {});
  const tab = kept.tab ?? (seat ? "character" : isHost ? "seats" : "rolls");

  useVisit(table, onSeated);

  function show(chosen: string) {
    closePopup();
    setView({ tab: chosen });
  }

  return (
    <div class="room">
      <header>
        <div>
          <p class="eyebrow">
            {[game.name, ...rules.options.map((key) => nameOf(game.options, key))].join(" · ")}
          </p>
          <h1>{seat ? `${seat.name}'s seat` : "The table"}</h1>
        </div>
        <span class="connection">{status}</span>
        <Tabs items={seat ? PLAYER_TABS : TABS} value={tab} onChange={show} />
      </header>
      <VerificationAlert {...table} />
      <Warnings
        texts={[
          view.isTicketRefused && "The host has replaced this seat's link. Ask for the new one.",
          seat?.isRetired && "The host has retired this seat.",
          view.isClosed && "The host has ended all rolling in this room.",
        ]}
      />
      {invite && !seat && !isHost && <Joining {...table} invite={invite} name={name} />}
      {tab === "character" && seat && <OwnSeat {...table} seat={seat} />}
      {tab === "rolls" && (
        <div class="desk">
          <div class="maker">
            {seat ? <Rolling {...table} seat={seat} /> : <Rules {...table} />}
            <Note>
              {isHost && !seat && view.format > 1 && "To roll here too, take a seat under Seats."}
            </Note>
          </div>
          <div class="stage">
            <RollLog {...table} />
          </div>
        </div>
      )}
      {tab === "seats" && (
        <div class="desk">
          <div class="maker">
            {isHost ? (sharing ?? <Invitation {...table} />) : <Rules {...table} />}
          </div>
          <div class="stage">
            <Seats {...table} onOpenOwn={() => show("character")} />
          </div>
          <div class="aside">
            {isHost && <HostTools {...table} onDeleted={onDeleted} />}
            {isHost && <Rules {...table} />}
            <Proof {...table} />
          </div>
        </div>
      )}
    </div>
  );
}

export function Room({ id, seat, ...more }: Props) {
  const { room, view, connection, error } = useRoom(id, seat);
  const kept = view ? undefined : keptSheet(id, seat);
  const game = useGame(view?.rules?.system ?? kept?.system, false);
  const isOffline = error ? isRetryable(error) : connection === "offline";
  if (!view)
    return (
      <div class="column party">
        {isOffline ? (
          <Warnings texts={["The room is out of reach."]} />
        ) : (
          <QueryFallback query={{ error }} />
        )}
        {(isOffline || Boolean(error)) && kept && game.value && (
          <Sheet game={game.value} character={kept}>
            <div class="row">
              <OpenCopy receipt={kept.receipt} />
            </div>
          </Sheet>
        )}
      </div>
    );
  if (!view.rules) return <Errors texts={view.verdict.faults} />;
  if (!game.value) return <QueryFallback query={game} />;
  const status = error ? "Stopped" : (CONNECTIONS[connection ?? ""] ?? "Connecting");
  return (
    <>
      <ErrorMessage error={error} />
      <OpenRoom
        {...more}
        room={room}
        view={view}
        rules={view.rules}
        game={game.value}
        status={status}
      />
    </>
  );
}
