// The side of Owlbear Rodeo that its SDK talks to. It installs the extension from its manifest.

import { followLog } from "./log.js";

const { manifest: address, name, role } = Object.fromEntries(new URLSearchParams(location.search));
const manifest = await (await fetch(address)).json();
const { origin } = new URL(address);
const metadata = {};
const subscribers = new Set();

const send = await followLog(({ update }) => {
  Object.assign(metadata, update);
  for (const frame of subscribers)
    frame.postMessage({ id: "OBR_ROOM_METADATA_EVENT_CHANGE", data: { metadata } }, origin);
});

const ANSWERS = {
  OBR_PLAYER_GET_NAME: () => ({ name }),
  OBR_PLAYER_GET_ROLE: () => ({ role }),
  OBR_PLAYER_SUBSCRIBE: () => ({}),
  OBR_ROOM_GET_METADATA: () => ({ metadata }),
  OBR_ROOM_SET_METADATA: ({ update }) => send({ update }),
  OBR_ROOM_METADATA_SUBSCRIBE: (_, frame) => void subscribers.add(frame),
  OBR_NOTIFICATION_SHOW({ message }) {
    const item = Object.assign(document.createElement("li"), { textContent: message });
    document.querySelector("#notifications").append(item);
    return { id: String(Math.random()) };
  },
};

addEventListener("message", async ({ source, data: { id, data, nonce } }) => {
  const answer = await ANSWERS[id](data, source);
  if (nonce) source.postMessage({ id: `${id}_RESPONSE${nonce}`, data: answer ?? {} }, origin);
});

function addFrame(id, path, size) {
  const frame = Object.assign(document.createElement("iframe"), { id, ...size });
  frame.src = `${origin}${path}?obrref=${btoa(`${location.origin} table`)}`;
  frame.allow = manifest.permissions.map((permission) => permission.name).join(";");
  frame.onload = () =>
    frame.contentWindow.postMessage({ id: "OBR_READY", data: { ref: id, userId: name } }, origin);
  document.body.append(frame);
}

const { popover, width, height } = manifest.action;
addFrame("popover", popover, { width, height });
addFrame("background", manifest.background_url, { hidden: true });
