// Keeps a seat's unfinished character among the saved ones, so that the usual tools work on it.

import { hasCode, readReceipt } from "@rollwright/client";
import { add, refresh, saved, seatCharacters, sheetOf, update } from "../store/characters";
import { queueChange, save } from "../store/edits";
import { read, write } from "../store/storage";
import type { Seated } from "./table";

export const characterId = ({ room, seat }: Seated) => `seat-${room.id}-${seat.number}`;

/** This browser's copy of its seat's sheet, for when the room cannot say which seat that is. */
export function keptSheet(room: string, seat?: string) {
  const id = seat ? `seat-${room}-${seat}` : seatCharacters(room)[0]?.id;
  return id ? sheetOf(id) : undefined;
}

function contentOf(receipt: string) {
  try {
    const { seed, steps } = readReceipt(receipt);
    return { receipt, seed: seed ?? null, steps: steps.length };
  } catch {
    return { receipt, seed: undefined, steps: 0 };
  }
}

/** Starts afresh from a receipt, and writes the earlier character's details on it again. */
export function restart(id: string, receipt: string) {
  const details = sheetOf(id)?.details ?? [];
  add({ id, receipt, isSeat: true });
  for (const { key, values } of details)
    queueChange(id, {
      subject: `detail.${key}`,
      call: "writeDetails",
      values: { details: [{ key, values }] },
    });
}

/**
 * A room of format 1 has no session: work is in the browser, in a link, or handed in. Of those
 * from the seat's latest roll, one that is new here wins if it has more steps.
 */
function syncFormat1(table: Seated) {
  const { room, seat } = table;
  const id = characterId(table);
  const seed = seat.attempts.at(-1)?.seed ?? null;
  const own = saved(id)?.receipt;
  const seen = (own && read<string[]>(`seen:${id}`)) || [];
  const others = [
    read<string>(`linked:${room.id}:${seat.number}`),
    read<string>(`draft:${room.id}:${room.keys.ticket}`),
    seat.character?.receipt,
  ];
  write(`seen:${id}`, others);
  const fitting = [own, ...others.filter((receipt) => !seen.includes(receipt ?? ""))]
    .flatMap((receipt) => (receipt ? contentOf(receipt) : []))
    .filter((content) => content.seed === seed);
  const [furthest] = fitting.toSorted((one, other) => other.steps - one.steps);
  if (!furthest || furthest.receipt === own) return;
  if (fitting[0].receipt === own) add({ id, receipt: furthest.receipt, isSeat: true });
  else restart(id, furthest.receipt);
}

/** Brings the saved character up to date with its seat. A seat with no scores has no sheet. */
export async function syncSeat(table: Seated) {
  const { room, seat } = table;
  const id = characterId(table);
  const mayBeBuilt = table.rules.methods.some(({ formula }) => !formula);
  if (!seat.character && !mayBeBuilt) return;
  if (seat.session) {
    const version = saved(id)?.session?.version ?? 0;
    const session = { id: seat.session, editKey: room.keys.ticket ?? "", version };
    if (saved(id)) update(id, { session });
    else add({ id, receipt: "", isSeat: true, isRoomSession: true, session });
  } else {
    syncFormat1(table);
  }
  await save(id);
  await refresh(id).catch((error) => {
    if (!hasCode(error, "NOT_FOUND")) throw error;
  });
}
