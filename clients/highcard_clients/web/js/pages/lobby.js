/** @import { Connection } from "../net/connection.js" */
import { createArchive } from "../lobby/archive.js";
import { createGameChoice } from "../lobby/games.js";
import { createTableForm } from "../lobby/new-table.js";
import { createOwnGames } from "../lobby/own.js";
import { createTiles, isOwn } from "../lobby/tiles.js";
import { followLobby } from "../net/lobby.js";
import { loadRulesets } from "../net/rulesets.js";
import { createTournamentList } from "../tournament/list.js";
import { fill, h } from "../ui/dom.js";
import { createNameField } from "../ui/name-field.js";
import { setTitle } from "../ui/notices.js";

/**
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export async function showLobby(root, connection, signal) {
  const rulesets = await loadRulesets();
  if (signal.aborted) return;
  const waiting = createTiles("Open seats", "Nobody else is waiting for an opponent.", signal);
  const playing = createTiles("Live now", "Nobody else is playing.", signal);
  const archive = createArchive(connection, rulesets, signal);
  const tournaments = createTournamentList(connection, { brief: true }, signal);
  const player = createNameField(connection, signal);
  const form = createTableForm(connection, rulesets, player, signal);
  const intro = h(
    "div",
    { class: "intro" },
    h("h1", {}, "What do you want to play?"),
    h("div", { class: "stack" }, player.field, player.standing),
    createGameChoice(connection, rulesets, player, form.offer, signal),
  );
  const lists = h(
    "div",
    { class: "lists" },
    createOwnGames(connection, signal),
    waiting.element,
    playing.element,
    tournaments,
    archive.element,
  );
  fill(root, h("div", { class: "lobby" }, intro, form.element, lists));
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
