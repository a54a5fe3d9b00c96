// Which room this table uses. Everyone can read and write Owlbear's metadata, so it holds no key
// but the invitation, which is meant for them all.

import OBR, { type Metadata } from "@owlbear-rodeo/sdk";
import type { SharedRoom } from "../../page/src/room/links";

const KEY = "rollwright/room";

function roomIn(metadata: Metadata): SharedRoom | null {
  const { id, invite } = (metadata[KEY] ?? {}) as Record<string, unknown>;
  return typeof id === "string" && id && typeof invite === "string" ? { id, invite } : null;
}

export const shareRoom = (room: SharedRoom | null) => OBR.room.setMetadata({ [KEY]: room });

/** Reports now, and after each change of any extension's metadata. */
export async function onSharedRoom(report: (room: SharedRoom | null) => void) {
  let hasChanged = false;
  OBR.room.onMetadataChange((metadata) => {
    hasChanged = true;
    report(roomIn(metadata));
  });
  const first = await OBR.room.getMetadata();
  if (!hasChanged) report(roomIn(first));
}
