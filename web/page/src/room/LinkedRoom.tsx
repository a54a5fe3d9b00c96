// Opens the room of a link. Keys are checked, kept, and then leave the address, which people share.

import { useLayoutEffect } from "preact/hooks";
import { address, go, replaceAddress } from "../store/address";
import { acceptHostKeys, acceptTicket } from "../store/rooms";
import { useQuery } from "../store/service";
import { isPersistent, write } from "../store/storage";
import { QueryFallback } from "../ui/layout";
import { Room } from "./Room";

export function LinkedRoom({ id }: { id: string }) {
  const at = address.value;
  const { host, tickets, invite, ticket, receipt } = at;
  const accepted = useQuery([host, tickets, ticket], async () => {
    if (host) await acceptHostKeys(id, { ...at, host });
    if (!ticket) return undefined;
    // The first release's page kept a seat's unfinished character in its link.
    const seat = await acceptTicket(id, ticket);
    if (receipt) write(`linked:${id}:${seat}`, receipt);
    return String(seat);
  });
  const hasKeys = Boolean(host || ticket);
  const isAccepted = !accepted.isLoading && accepted.error === undefined;
  useLayoutEffect(() => {
    if (hasKeys && isAccepted && isPersistent.value)
      replaceAddress({ room: id, seat: accepted.value });
  }, [hasKeys, isAccepted]);
  if (hasKeys && !isAccepted) return <QueryFallback query={accepted} />;
  const seat = ticket ? accepted.value : at.seat;
  // Where the browser keeps nothing, the address has to hold the ticket.
  const onSeated = (own: string) => isPersistent.value || replaceAddress({ ...at, ticket: own });
  return (
    <Room
      key={seat}
      id={id}
      seat={seat}
      invite={host ? undefined : invite}
      onSeated={onSeated}
      onDeleted={() => go({ view: "rooms" })}
    />
  );
}
