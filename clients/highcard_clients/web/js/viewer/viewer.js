/** @import { Source } from "./source.js" */
/** @import { Connection } from "../net/connection.js" */
import { sentence } from "../game/words.js";
import { Feed } from "../net/feed.js";
import { resend } from "../net/moves.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { loadStyles, message } from "../ui/parts.js";
import { receiptsButton } from "./about.js";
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
  const place = h("div");
  const loading = loadViewer(source.created).then((create) => {
    signal.throwIfAborted();
    const viewer = create(source, options, signal);
    place.replaceWith(viewer.element);
    return viewer;
  });
  const notice = source.notice && h("div", { class: "pinned" }, source.notice);
  return {
    element: h("div", { class: "viewing" }, notice, place),
    loading,
    update: () => void loading.then((viewer) => viewer.update()),
  };
}

/** @param {Source["created"]} created A visit pays only for the kind of table that it shows. */
async function loadViewer({ format, kind }) {
  if (format === 2) {
    return (await Promise.all([import("../piles/viewer.js"), loadStyles("piles")]))[0]
      .createPileViewer;
  }
  if (kind === "game") return (await import("./game.js")).createGameViewer;
  return (await Promise.all([import("./dealing.js"), loadStyles("dealing")]))[0]
    .createDealingViewer;
}

/**
 * Show a game that the server holds. Without `createActions` it only watches, and takes no seat.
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
  const feed = new Feed(connection, game, signal, draw, { spectator: !options.createActions });

  function draw() {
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
  }
}
