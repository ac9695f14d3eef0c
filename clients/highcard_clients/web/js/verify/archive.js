// Read an archive. What can be parsed is passed on as it is, for the checks to judge.

import { Fault } from "./fault.js";
import { whatItIs } from "./kinds.js";
import { linesOf, parseLine, textOf } from "./lines.js";
import { isNewer } from "./shapes.js";

const MAX_EVENTS = 20_000;

/**
 * @param {Blob} file
 * @returns {Promise<Record<string, unknown>[]>} One object for each line that is not blank.
 */
export async function readArchive(file) {
  try {
    return objectsOf(await textOf(file));
  } catch (error) {
    const kind = error instanceof Fault && (await whatItIs(file));
    throw kind ? new Fault(null, `it is ${kind}`) : error;
  }
}

/** @param {string} text */
function objectsOf(text) {
  const objects = [];
  const games = new Set();
  for (const [number, line] of linesOf(text)) {
    const refuse = (/** @type {string} */ why) => new Fault(null, `line ${number} ${why}`);
    const object = parseLine(number, line);
    if (object.type === "tournament_created") throw refuse("starts a tournament");
    if (object.type === "game_created") {
      if (isNewer(object)) throw new Fault(null, "it is from a newer Highcard than this page");
      if (typeof object.game === "string" && games.add(object.game).size > 1) {
        throw refuse("starts a second game; highcard audit checks a file of many");
      }
    }
    if (!("seq" in object || "hash" in object)) throw refuse("is not an event");
    if (objects.push(object) > MAX_EVENTS) {
      throw new Fault(null, "it has more events than the limit of 20,000");
    }
  }
  if (objects.length === 0) throw new Fault(null, "it is empty");
  return objects;
}
