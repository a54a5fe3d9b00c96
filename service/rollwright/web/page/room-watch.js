// Watches the room that the address names. The page draws only from the events verified here.

import { RollwrightError } from "../client.js";
import { client } from "./service.js";

/** Waits for the first verdict. Gives the rules, and `listen`, which starts with the latest news. */
export function openWatch(room, signal) {
  const latest = new Map();
  let listeners = {};
  function tell(name, ...news) {
    latest.set(name, news);
    listeners[name]?.(...news);
  }
  function listen(given) {
    listeners = given;
    for (const [name, news] of latest) listeners[name](...news);
  }
  return new Promise((resolve, reject) => {
    function onChange(verdict, state) {
      if (!verdict.head && !latest.has("onChange"))
        throw new RollwrightError("INVALID_INPUT", verdict.faults.join(" "));
      tell("onChange", verdict, state);
      // Another room's transcript fails, and must not redirect this room's links and keys either.
      resolve({ rules: { ...state.events[0].rules, room }, listen });
    }
    const onState = (state) => tell("onState", state);
    client.watchRoom(room, onChange, { signal, onState }).then(
      () => reject(new RollwrightError("NETWORK", "The room was left before it opened.")),
      (error) => {
        reject(error);
        tell("onStop", error);
      },
    );
  });
}
