import { embedded } from "../router.js";
import { createActions } from "../viewer/actions.js";
import { showGame } from "../viewer/viewer.js";

/** @type {(game: string) => import("../routes.js").Page} */
export const gamePage = (game) => (root, connection, signal) =>
  showGame(root, connection, { game, address: true, ...(!embedded && { createActions }) }, signal);
