// Runs while the popover is closed too. It announces each roll that this browser has verified,
// and so takes no player's word for one.

import OBR from "@owlbear-rodeo/sdk";
import { createClient, RollwrightError, type RoomView } from "@rollwright/client";
import { describeRoll, isPlayRoll, outcomeOf, titleOf } from "../../page/src/room/rollWords";
import { onSharedRoom } from "./metadata";

/** After a long disconnection, the log has the rest. */
const MAX_AT_ONCE = 5;

const client = createClient({ url: new URL("..", import.meta.url) });

function announcer() {
  let seen: number | undefined;
  let wasSound = true;
  return ({ verdict, events, firstEvent, rolls }: RoomView) => {
    const last = firstEvent + events.length - 1;
    const news = rolls.filter((roll) => roll.event > (seen ?? last) && isPlayRoll(roll));
    seen = last;
    for (const roll of news.slice(-MAX_AT_ONCE)) {
      const event = events[roll.event - firstEvent];
      const doubt = roll.status !== "verified" && "Not verified";
      const parts = [
        doubt,
        describeRoll(verdict, roll),
        outcomeOf(roll, event),
        titleOf(roll, event),
      ];
      OBR.notification.show(parts.filter(Boolean).join(" · "), doubt ? "WARNING" : "DEFAULT");
    }
    const [fault] = verdict.faults;
    if (fault && wasSound)
      OBR.notification.show(`Rollwright cannot verify this room. ${fault}`, "ERROR");
    wasSound = !fault;
  };
}

let watched: { id: string; stop: AbortController } | undefined;

async function watch(id: string) {
  watched = { id, stop: new AbortController() };
  try {
    await client
      .connectRoom(id, { resume: true })
      .watch(announcer(), { signal: watched.stop.signal, seatFields: "number" });
  } catch (error) {
    // The popover says why a room cannot be opened.
    if (!(error instanceof RollwrightError)) throw error;
  }
}

OBR.onReady(() =>
  onSharedRoom((room) => {
    if (room?.id === watched?.id) return;
    watched?.stop.abort();
    watched = undefined;
    if (room) watch(room.id);
  }),
);
