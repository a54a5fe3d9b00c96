import { render } from "preact";
import { App } from "./App";
import { start } from "./start";
import { SERVICE } from "./store/address";
import { importFormerList } from "./store/characters";
import { importFormerRooms } from "./store/rooms";

declare const trustedTypes: { createPolicy<Rules>(name: string, rules: Rules): Rules } | undefined;

/** Browsers allow a service worker only on HTTPS and on loopback. The page works without it. */
function keepForOffline() {
  const rules = { createScriptURL: (url: string) => url };
  const policy =
    typeof trustedTypes === "undefined" ? rules : trustedTypes.createPolicy("worker", rules);
  const script = policy.createScriptURL(new URL("worker.js", SERVICE).href);
  navigator.serviceWorker?.register(script).catch(() => undefined);
}

importFormerList();
importFormerRooms();
start();
document.body.replaceChildren();
render(<App />, document.body);
keepForOffline();
