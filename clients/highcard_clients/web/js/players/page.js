/** @import { Connection } from "../net/connection.js" */
import { isolated } from "../game/words.js";
import { fill, h } from "../ui/dom.js";
import { message } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";
import { leaderboardView } from "./leaderboard.js";
import { profileView } from "./profile.js";

/**
 * The leaderboard, or the profile of a name.
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {{name: string | null}} wanted
 * @param {AbortSignal} signal
 */
export function showPlayers(root, connection, { name }, signal) {
  document.title = `${name ?? "Players"} · Highcard`;
  let render = () => fill(root, h("p", { class: "message", role: "status" }, "Loading…"));
  render();
  onResultsToggled(() => render(), signal);
  connection.whenOnline(load, signal);

  async function load() {
    const path = name ? `/api/players/${encodeURIComponent(name)}` : "/api/players";
    const response = await fetch(path, { signal }).catch(() => null);
    const found = response?.ok && (await response.json().catch(() => null));
    if (signal.aborted) return;
    if (found) {
      const view = name ? profileView : leaderboardView;
      render = () => fill(root, h("div", { class: "players" }, ...view(found, resultsHidden())));
    } else {
      render = () => fill(root, name && response?.status === 404 ? unclaimed(name) : failed(load));
    }
    render();
  }
}

/** @param {string} name */
const unclaimed = (name) =>
  message(
    `Nobody holds the name ${isolated(name)}`,
    h("p", {}, "Only a name that has been claimed has a profile. Guests may play under this one."),
    h("a", { class: "button", href: `/?player=${encodeURIComponent(name)}` }, "Search the archive"),
  );

/** @param {() => unknown} onclick */
const failed = (onclick) =>
  message(
    "The ratings could not be loaded",
    h("p", {}, "The server is busy, or out of reach."),
    h("button", { onclick }, "Try again"),
  );
