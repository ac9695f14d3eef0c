/** @import { Connection } from "../net/connection.js" */
import { sentence } from "../game/words.js";
import { Feed } from "../net/feed.js";
import { resend } from "../net/moves.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { receiptsButton } from "../viewer/about.js";
import { servedSource } from "../viewer/source.js";
import { createViewer } from "../viewer/viewer.js";

/** @type {(game: string) => import("../routes.js").Page} */
export const gamePage = (game) => (root, connection, signal) =>
  showGame(root, connection, { game, address: true }, signal);

/**
 * Show a game that the server holds.
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {{game: string, address?: boolean, changed?: (feed: Feed) => void}} target
 * @param {AbortSignal} signal
 */
export function showGame(root, connection, { game, address, changed }, signal) {
  /** @type {ReturnType<typeof createViewer> | undefined} */
  let viewer;
  fill(
    root,
    message(
      "Finding the table…",
      receiptsButton(game, () => []),
    ),
  );
  const feed = new Feed(connection, game, signal, () => {
    if (signal.aborted) return;
    if (feed.failure) {
      const why = h("p", {}, sentence(feed.failure.message));
      const lobby = h("a", { class: "button", href: "/" }, "Go to the lobby");
      fill(
        root,
        message(
          "This game cannot be shown",
          why,
          lobby,
          receiptsButton(game, () => feed.events),
        ),
      );
      setTitle("No game");
    } else if (feed.events.length > 0) {
      resend(feed);
      viewer ??= createViewer(servedSource(feed), { address }, signal);
      if (!viewer.element.isConnected) fill(root, viewer.element);
      viewer.update();
    }
    changed?.(feed);
  });
}
