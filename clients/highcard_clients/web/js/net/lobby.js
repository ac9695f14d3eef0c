/** @import { Page, Summary } from "../types.js" */
/** @import { Connection } from "./connection.js" */

const BURIED_MS = 5000;

/**
 * Hear of the unfinished games, newest first in each status, now and whenever they change.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 * @param {(games: Summary[]) => void} changed
 */
export function followLobby(connection, signal, changed) {
  /** @type {Page} */
  let page = { games: [], cursor: null };
  /** @type {Summary[]} */
  let buried = [];

  /** @param {Page} latest */
  function receive(latest) {
    page = latest;
    const oldest = page.cursor ? (page.games.at(-1)?.created_at ?? "") : "";
    changed([...page.games, ...buried.filter(({ created_at }) => created_at < oldest)]);
  }

  // Pushes hold only the newest games, and on a busy server those would bury an open seat, or
  // every game that is being played.
  const polling = setInterval(async () => {
    if (!page.cursor || !connection.online) return;
    const showsPlay = page.games.some(({ status }) => status === "playing");
    const lists = (showsPlay ? ["waiting"] : ["waiting", "playing"]).map((status) =>
      connection.request("list", { status, ruleset: "any" }, signal),
    );
    buried = (await Promise.all(lists)).flatMap(({ games }) => games);
    receive(page);
  }, BURIED_MS);

  connection.on("lobby", receive, signal);
  connection.whenOnline(
    () => connection.request("lobby", { ruleset: "any" }, signal).then(receive),
    signal,
  );
  signal.addEventListener("abort", () => {
    clearInterval(polling);
    connection.mention("lobby", { follow: false });
  });
}
