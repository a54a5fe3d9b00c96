// What the world knows: the service, and its room. Every user can read these, so they hold no key
// but the invitation, which is meant for them all.

import { createClient } from "@rollwright/client";
import type { SharedRoom } from "../../page/src/room/links";
import { refusal } from "./text";

export function registerSettings(onChange: () => void) {
  game.settings.register("rollwright", "service", {
    name: "Service address",
    hint: "Leave it empty to use the address that the module was installed from.",
    scope: "world",
    config: true,
    type: String,
    default: "",
    onChange,
  });
  const hidden = { scope: "world", config: false, type: String } as const;
  game.settings.register("rollwright", "room", { ...hidden, default: "null", onChange });
  game.settings.register("rollwright", "imported", { ...hidden, default: "{}" });
}

export const sharedRoom = (): SharedRoom | null =>
  JSON.parse(game.settings.get("rollwright", "room"));

export const shareRoom = (room: SharedRoom) =>
  game.settings.set("rollwright", "room", JSON.stringify(room));

export function serviceUrl() {
  const typed = game.settings.get("rollwright", "service").trim();
  const address = typed || (game.modules.get("rollwright")?.url ?? "");
  const url = URL.canParse(address) && new URL(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw refusal("The service address in the settings must start with https:// or http://.");
  // The address that a GM knows best is the manifest's.
  return url.origin + url.pathname.replace(/\/(foundry\/module\.json)?$/, "").concat("/");
}

/** This browser's storage, apart for each Foundry user. Keys go nowhere else. */
export const storage = {
  getItem: (key: string) => localStorage.getItem(`${game.user.id}:${key}`),
  setItem: (key: string, value: string) => localStorage.setItem(`${game.user.id}:${key}`, value),
};

export const service = () => createClient({ url: serviceUrl(), storage });

/**
 * The id of the document for a room's seat or event. With it, two tabs that make the same
 * document make one.
 */
export const documentId = (room: string, number: number) =>
  `rw${room.replace(/[^a-z\d]/gi, "").slice(-8)}${number.toString(36).padStart(6, "0")}`;
