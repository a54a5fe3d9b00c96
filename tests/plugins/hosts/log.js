// The log that a mock tabletop's browsers share. Each applies the same messages in the same order.

/** Applies the log so far, and follows it. Gives `send`, which resolves with what `apply` gave. */
export async function followLog(apply) {
  const waiting = new Map();
  let after = 0;
  const post = (body) =>
    fetch("/log", { method: "POST", body: JSON.stringify({ after, ...body }) });

  async function read(wait, isLive) {
    for (const message of await (await post({ wait })).json()) {
      after++;
      const result = apply(message, isLive);
      waiting.get(message.nonce)?.(result);
    }
  }

  await read(0, false);
  (async () => {
    for (;;) await read(20, true);
  })().catch(() => undefined);

  return (message) =>
    new Promise((resolve) => {
      const nonce = Math.random();
      waiting.set(nonce, resolve);
      post({ wait: 0, message: { ...message, nonce } });
    });
}
