// Which page an address shows. A page's code and styles are fetched when it is first visited.

/** @import { Connection } from "./net/connection.js" */

/**
 * @typedef {(root: HTMLElement, connection: Connection, signal: AbortSignal) => unknown} Page
 *
 * @typedef {object} Route
 * @property {string} view Its link in the header.
 * @property {string} [subject] The game or tournament that it is about.
 * @property {string[]} styles
 * @property {() => Promise<Page>} load
 */

const TABLE = ["cards", "table", "seats", "viewer", "history"];

/**
 * @param {URL} url
 * @returns {Route}
 */
export function routeTo({ pathname, searchParams }) {
  const [, section, item] = pathname.split("/");
  const view = section || searchParams.get("view");
  if (view === "games" && item) {
    const load = async () => (await import("./pages/game.js")).gamePage(item);
    return { view, subject: item, styles: TABLE, load };
  }
  if (view === "tournaments" && item) {
    const load = async () => (await import("./pages/tournament.js")).tournamentPage(item);
    return { view, subject: item, styles: ["cards", "tournament", "results"], load };
  }
  if (view === "tournaments") {
    const load = async () => (await import("./pages/tournaments.js")).showTournaments;
    return { view, styles: ["lobby"], load };
  }
  if (view === "tv") {
    return { view, styles: TABLE, load: async () => (await import("./pages/tv.js")).showTv };
  }
  if (view === "file") {
    return {
      view,
      styles: [...TABLE, "report"],
      async load() {
        const { showFile } = await import("./pages/file.js");
        return (root, _, signal) => showFile(root, signal);
      },
    };
  }
  if (view === "players") {
    const name = item ? decoded(pathname.slice("/players/".length)) : null;
    const load = async () => (await import("./pages/players.js")).playersPage(name);
    return { view, styles: ["players"], load };
  }
  const load = async () => (await import("./pages/lobby.js")).showLobby;
  return { view: "lobby", styles: ["lobby"], load };
}

/** @param {string} text An address that was typed may hold a bare %. */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
