/** @import { Source } from "./source.js" */
/** @import { Connection } from "../net/connection.js" */
import { sentence } from "../game/words.js";
import { Feed } from "../net/feed.js";
import { resend } from "../net/moves.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { loadStyles, message } from "../ui/parts.js";
import { receiptsButton } from "./about.js";
import { createGameViewer } from "./game.js";
import { servedSource } from "./source.js";

/**
 * @typedef {object} Options
 * @property {boolean} [address] Whether the address holds the turn and point of view.
 * @property {typeof import("./actions.js").createActions} [createActions] Where one can sit down.
 */

/**
 * Put the element on the page, then call `update` now and whenever the source changes.
 * @param {Source} source
 * @param {Options} options
 * @param {AbortSignal} signal
 */
export function createViewer(source, options, signal) {
  const create = source.created.kind === "game" ? createGameViewer : loadDealingViewer;
  const { element, update } = create(source, options, signal);
  const notice = source.notice && h("div", { class: "pinned" }, source.notice);
  return { element: h("div", { class: "viewing" }, notice, element), update };
}

/**
 * Few visits are to a deal, so its code comes only then.
 * @param {Source} source
 * @param {Options} options
 * @param {AbortSignal} signal
 */
function loadDealingViewer(source, options, signal) {
  const element = h("div");
  const loading = Promise.all([import("./dealing.js"), loadStyles("dealing")]).then(([loaded]) => {
    signal.throwIfAborted();
    const viewer = loaded.createDealingViewer(source, options, signal);
    element.replaceWith(viewer.element);
    return viewer;
  });
  return { element, update: () => void loading.then((viewer) => viewer.update()) };
}

/**
 * Show a game that the server holds.
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {Options & {game: string, changed?: (feed: Feed) => void}} target
 * @param {AbortSignal} signal
 */
export function showGame(root, connection, { game, changed, ...options }, signal) {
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
      viewer ??= createViewer(servedSource(feed), options, signal);
      if (!viewer.element.isConnected) fill(root, viewer.element);
      viewer.update();
    }
    changed?.(feed);
  });
}
