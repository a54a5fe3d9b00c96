// The service's own page, in a frame. Its code has none of Foundry's rights there.

import type { Table } from "./table";
import { serviceUrl } from "./world";

class PageWindow extends foundry.applications.api.ApplicationV2 {
  static override DEFAULT_OPTIONS = {
    id: "rollwright",
    window: { title: "Rollwright", icon: "fa-solid fa-dice", resizable: true },
    position: { width: 960, height: 720 },
  };

  link = "";

  protected override async _renderHTML() {
    const frame = document.createElement("iframe");
    frame.name = "tabletop";
    frame.title = "Rollwright";
    frame.allow = "clipboard-write";
    frame.sandbox.value =
      "allow-scripts allow-same-origin allow-forms allow-downloads allow-modals allow-popups";
    frame.src = this.link;
    return frame;
  }

  protected override _replaceHTML(frame: HTMLIFrameElement, content: HTMLElement) {
    content.replaceChildren(frame);
  }
}

let shown: PageWindow | undefined;

export async function showPage({ room, invite }: Table) {
  const { ticket, hostKey } = room.keys;
  const keys = { ...(ticket && { ticket }), ...(hostKey && { invite, host: hostKey }) };
  const link = `${serviceUrl()}#${new URLSearchParams({ room: room.id, ...keys })}`;
  shown ??= new PageWindow();
  // Rendering again would reload the page.
  if (shown.rendered && shown.link === link) {
    await shown.maximize();
    return shown.bringToFront();
  }
  shown.link = link;
  await shown.render({ force: true });
}

export const closePage = () => shown?.close();
