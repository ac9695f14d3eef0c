/** @import { Connection } from "../net/connection.js" */
import { sentence } from "../game/words.js";
import { Feed } from "../net/feed.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { servedSource } from "../viewer/source.js";
import { createViewer } from "../viewer/viewer.js";

/**
 * Show a game that the server holds.
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {{game: string, turn?: number | null, changed?: (feed: Feed) => void}} target
 * @param {AbortSignal} signal
 */
export function showGame(root, connection, { game, turn = null, changed }, signal) {
  /** @type {ReturnType<typeof createViewer> | undefined} */
  let viewer;
  fill(root, message("Finding the table…"));
  const feed = new Feed(connection, game, signal, () => {
    if (signal.aborted) return;
    if (feed.failure) {
      const lobby = h("a", { class: "button", href: "/" }, "Go to the lobby");
      fill(root, message("This game cannot be shown", h("p", {}, sentence(feed.failure)), lobby));
      setTitle("No game");
    } else if (feed.events.length > 0) {
      viewer ??= createViewer(servedSource(feed), turn, signal);
      if (!viewer.element.isConnected) fill(root, viewer.element);
      viewer.update();
    }
    changed?.(feed);
  });
}
