/** @import { Connection } from "../net/connection.js" */
import { createArchive } from "../lobby/archive.js";
import { createTableForm } from "../lobby/new-table.js";
import { createOwnGames } from "../lobby/own.js";
import { createTiles, isOwn } from "../lobby/tiles.js";
import { followLobby } from "../net/lobby.js";
import { createTournamentList } from "../tournament/list.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { linkButton } from "../ui/parts.js";

/**
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function showLobby(root, connection, signal) {
  const waiting = createTiles("Open seats", "Nobody else is waiting for an opponent.", signal);
  const playing = createTiles("Live now", "Nobody else is playing.", signal);
  const archive = createArchive(connection, signal);
  const tournaments = createTournamentList(connection, { brief: true }, signal);
  const rules =
    "Everyone plays a card at once, and the highest takes the points of them all. " +
    "An ace is worth 15, a picture card 10. Every game can be replayed and verified. ";
  const showRules = async () => (await import("../ui/rules.js")).showRules();
  const intro = h(
    "div",
    { class: "intro" },
    h("h1", {}, "The highest card wins"),
    h("p", { class: "muted" }, rules, linkButton("How to play", showRules)),
  );
  const start = h("div", { class: "start" }, intro, createTableForm(connection, signal));
  const lists = h(
    "div",
    { class: "lists" },
    createOwnGames(connection, signal),
    waiting.element,
    playing.element,
    tournaments,
    archive.element,
  );
  fill(root, h("div", { class: "lobby" }, start, lists));
  setTitle("Lobby");
  /** @type {string[]} */
  let unfinished = [];
  followLobby(connection, signal, (games) => {
    const others = games.filter((game) => !isOwn(game));
    waiting.render(others.filter(({ status }) => status === "waiting"));
    playing.render(others.filter(({ status }) => status === "playing"));
    const ids = games.map(({ id }) => id);
    if (unfinished.some((id) => !ids.includes(id))) archive.refresh();
    unfinished = ids;
  });
}
