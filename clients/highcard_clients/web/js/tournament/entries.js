// The tournaments that this browser has entered or organises. A token is stored before it is sent.

import { recall, remember } from "../storage.js";

/**
 * @typedef {object} Part
 * @property {string} [token] The entrant's, which also takes each of their seats.
 * @property {string} [name] As the server has confirmed it.
 * @property {string | null} [standIn] What the server shows for the name if the operator masks it.
 * @property {string} [organiser] The organiser's token.
 * @property {boolean} [over]
 */

const PARTS_KEPT = 40;

/** @type {(id: string) => Part} */
export const partIn = (id) => recall(`tournament.${id}`) ?? {};

/** @param {import("./shapes.js").Tournament} tournament */
export function ownStanding({ id, standings }) {
  const { name, standIn } = partIn(id);
  return name ? standings.find((one) => one.name === name || one.name === standIn) : undefined;
}

/** @returns {string[]} The newest first. */
export const ownTournaments = () =>
  (recall("tournaments") ?? []).filter((/** @type {string} */ id) => !partIn(id).over);

/**
 * @param {string} id
 * @param {Part} change
 */
export function notePart(id, change) {
  /** @type {string[]} */
  const known = recall("tournaments") ?? [];
  const ids = known.includes(id) ? known : [id, ...known];
  for (const old of ids.splice(PARTS_KEPT)) remember(`tournament.${old}`, null);
  remember("tournaments", ids);
  return remember(`tournament.${id}`, { ...partIn(id), ...change });
}
