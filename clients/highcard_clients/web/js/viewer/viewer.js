/** @import { Source } from "./source.js" */
import { createDealingViewer } from "./dealing.js";
import { createGameViewer } from "./game.js";

/**
 * Put the element on the page, then call `update` now and whenever the source changes.
 * @param {Source} source
 * @param {number | null} step Where to open, if a link says so.
 * @param {AbortSignal} signal
 */
export function createViewer(source, step, signal) {
  const create = source.created.kind === "game" ? createGameViewer : createDealingViewer;
  return create(source, step, signal);
}
