// Read a player's receipts file.

/** @import { Receipt } from "../types.js" */
/** @import { Shape } from "./shapes.js" */
import { Fault } from "./fault.js";
import { CutShort, linesOf, parseLine, textOf } from "./lines.js";
import { flawIn, hex32, hex64, listOf, objectOf, optional, text, whole } from "./shapes.js";

/**
 * @typedef {{type: "commitment", commitment: string, key?: string}} Seen
 * @typedef {{type: "seated", seat: number, entropy: string}} Seated
 * @typedef {{
 *   type: "play", seat: number, turn: number, slot: number, card?: string, seq?: number
 * } | {type: "move", seat: number, prompt: number, choice: string[], seq?: number}} Sent
 * @typedef {{game: string} & (
 *   Seen | Seated | Sent | {type: "leave" | "resign", seat: number}
 *   | {type: "receipt", receipt: Receipt} | {type: "unfinished", seat: number, seq: number}
 * )} Note
 */

const [number, string] = [whole(0), text(/^/)];

/** @type {Record<string, Shape>} */
const SHAPES = {
  commitment: { commitment: hex32, key: optional(hex32) },
  seated: { seat: number, entropy: string },
  play: { seat: number, turn: number, slot: number, card: optional(string), seq: optional(number) },
  move: { seat: number, prompt: number, choice: listOf(string), seq: optional(number) },
  leave: { seat: number },
  resign: { seat: number },
  receipt: { receipt: objectOf({ seq: number, head: hex32, key: hex32, signature: hex64 }) },
  unfinished: { seat: number, seq: number },
};

// A client that resumes may write on straight after a line that was torn.
const NOTE_START = /(?=\{"type":"[a-z]+","game":)/;

/**
 * A torn note is passed over: what it was about was never sent.
 * @param {Blob} file
 */
export async function readNotes(file) {
  /** @type {Note[]} */
  const notes = [];
  const written = (await textOf(file, false)).replaceAll("\0", "").replace(/\ufffd$/, "");
  for (const [line, joined] of linesOf(written)) {
    for (const part of joined.split(NOTE_START)) {
      try {
        notes.push(noteOf(line, parseLine(line, part)));
      } catch (error) {
        if (!(error instanceof CutShort)) throw error;
      }
    }
  }
  return notes;
}

/**
 * @param {number} line
 * @param {Record<string, unknown>} object
 */
function noteOf(line, object) {
  const type = String(object.type);
  const shape = Object.hasOwn(SHAPES, type) && { type: string, game: string, ...SHAPES[type] };
  if (shape && !flawIn(object, shape)) return /** @type {Note} */ (object);
  throw new Fault(null, `line ${line} is not part of a receipts file`);
}
