/** @import { Source } from "./source.js" */
import { h } from "../ui/dom.js";
import { createDealingViewer } from "./dealing.js";
import { createGameViewer } from "./game.js";

/** @typedef {{address?: boolean}} Options Whether the address holds the turn and point of view. */

/**
 * Put the element on the page, then call `update` now and whenever the source changes.
 * @param {Source} source
 * @param {Options} options
 * @param {AbortSignal} signal
 */
export function createViewer(source, options, signal) {
  const create = source.created.kind === "game" ? createGameViewer : createDealingViewer;
  const { element, update } = create(source, options, signal);
  const notice = source.notice && h("div", { class: "pinned" }, source.notice);
  return { element: h("div", { class: "viewing" }, notice, element), update };
}
