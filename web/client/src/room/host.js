// What the holder of a room's host key can do.

import { withLiveTicket } from "./connection.js";
import { deviceValue } from "./outbox.js";

/** @param {import("./connection.js").Connection} connection */
export function hostActions(connection) {
  const { calls, id, storage } = connection;
  const host = () => ({ room: id, hostKey: connection.requireKey("hostKey") });
  /** The same name again gives the same seat, so that a lost reply loses no ticket. @param {string} name */
  const addSeat = async (name) =>
    calls.addSeat({ ...host(), name, requestKey: deviceValue(storage, "add", name) });
  return {
    /** @param {string} name */
    addSeat: async (name) => withLiveTicket(await addSeat(name)),
    /** Adds a seat, and keeps its ticket. @param {string} name */
    takeSeat: async (name) => connection.takeSeat(await addSeat(name)),
    /** @param {number} seat @param {string} name */
    renameSeat: async (seat, name) => calls.renameSeat({ ...host(), seat, name }),
    /** @param {number} seat */
    retireSeat: async (seat) => calls.retireSeat({ ...host(), seat }),
    /** @param {number} seat */
    async replaceTicket(seat) {
      const isOwn = connection.seat?.number === seat;
      const replaced = await calls.replaceTicket({ ...host(), seat });
      if (isOwn) {
        connection.saveKey("ticket", replaced.ticket);
        connection.setSeat(replaced.ticket, replaced.seat);
      }
      return replaced;
    },
    /** @param {boolean} isOpen */
    setDoor: async (isOpen) => calls.setDoor({ ...host(), isOpen }),
    async replaceInvite() {
      const invite = await calls.replaceInvite(host());
      connection.saveKey("invite", invite);
      return invite;
    },
    /** @param {number} seat */
    allowReroll: async (seat) => calls.allowReroll({ ...host(), seat }),
    /** @param {number} seat */
    allowChanges: async (seat) => calls.allowChanges({ ...host(), seat }),
    reveal: async () => calls.revealRoom(host()),
    delete: async () => calls.deleteRoom(host()),
  };
}
