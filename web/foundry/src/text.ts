// Foundry reads flavors, pages, dialogs and notifications as HTML.

import { RollwrightError } from "@rollwright/client";

/**
 * Escapes text. Foundry also turns `[[1d20]]` and `@UUID[…]` into rolls and links, escaped or not,
 * so an invisible word joiner goes before each bracket.
 */
export const asHtml = (text: string) => foundry.utils.escapeHTML(text).replaceAll("[", "\u2060[");

export function notify(text: string, type: "info" | "warning" | "error" = "info") {
  ui.notifications.notify(asHtml(`Rollwright: ${text}`), type);
}

/** A refusal of the module's own, which is shown like the service's. */
export const refusal = (message: string) => new RollwrightError("CONFLICT", message);

/** Shows a refusal. Any other error is a bug, and is thrown on. */
export function report(error: unknown) {
  if (!(error instanceof RollwrightError)) throw error;
  notify(error.message, "error");
}
