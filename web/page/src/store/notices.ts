// Toasts and the popup.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

const SHOWN_FOR = 3500;

export const announcement = signal({ text: "", isShown: false });
/** A roll's result or a mark's note, shown over the foot of the page until it is closed. */
export const popup = signal<{ title: string; content: ComponentChildren } | null>(null);

let timer: number;

/** What is not shown is still read out by a screen reader. */
export function announce(text: string, { isShown = true } = {}) {
  announcement.value = { text, isShown };
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    announcement.value = { text: "", isShown: false };
  }, SHOWN_FOR);
}

export function showPopup(title: string, content: ComponentChildren) {
  popup.value = { title, content };
}

export function closePopup() {
  popup.value = null;
}

addEventListener("hashchange", closePopup);
addEventListener("keydown", ({ key }) => key === "Escape" && closePopup());
