/** @import { Page } from "../types.js" */
/** @import { Connection } from "./connection.js" */

/**
 * Hear of the unfinished games, now and whenever they change.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 * @param {(page: Page) => void} changed
 */
export function followLobby(connection, signal, changed) {
  connection.on("lobby", changed, signal);
  connection.whenOnline(() => connection.request("lobby", {}, signal).then(changed), signal);
  signal.addEventListener("abort", () => connection.mention("lobby", { follow: false }));
}
