// What a browser keeps of a seat. Tabs share it, so it is read afresh each time.

import { readReceipt } from "../client.js";
import { recall, remember } from "./memory.js";

const sorted = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).filter(([, member]) => member != null).sort())
    : value;
const same = (one, other) => JSON.stringify(one, sorted) === JSON.stringify(other, sorted);

function contentOf(receipt) {
  try {
    const { steps, ...origin } = readReceipt(receipt);
    return { steps, origin };
  } catch {
    return null;
  }
}

/** Whether the other receipt is this one with further steps. */
export function isOlder(receipt, otherReceipt) {
  const [one, other] = [receipt, otherReceipt].map(contentOf);
  if (!one || !other || one.steps.length >= other.steps.length) return false;
  return same(one, { ...other, steps: other.steps.slice(0, one.steps.length) });
}

/** Of the receipts with this seed, the first that no other continues. A build's seed is null. */
export function newest(receipts, seed) {
  const fitting = receipts.filter((receipt) => {
    const origin = contentOf(receipt)?.origin;
    return origin && (origin.seed ?? null) === seed;
  });
  return fitting.find((receipt) => !fitting.some((other) => isOlder(receipt, other)));
}

export function seatMemory(room, ticket) {
  const [sentKey, draftKey] = ["sent", "draft"].map((kind) => `${kind}:${room}:${ticket}`);
  const sentHere = [];
  /** Every text sent for a roll: when two tabs send one each, either may be the one that counts. */
  const sent = () => [...new Set([...(recall(sentKey) ?? []), ...sentHere])];
  const draft = () => recall(draftKey);
  return {
    sent,
    draft,
    keepSent(entropy) {
      sentHere.push(entropy);
      remember(sentKey, sent());
    },
    keepDraft(receipt) {
      if (!isOlder(receipt, draft())) remember(draftKey, receipt);
    },
  };
}
