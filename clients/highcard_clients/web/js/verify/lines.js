// JSON Lines, however they were saved, but not JSON that two readers could read differently.

import { Fault, quoted } from "./fault.js";

const MAX_BYTES = 16 * 2 ** 20;
const MAX_LINE_LENGTH = 2 ** 16;
const MAX_DEPTH = 8;
const MAX_INTEGER = 2n ** 53n;
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|[[\]{}]|-?\d[\d.eE+-]*/gs;

export class CutShort extends Fault {}

/**
 * @param {Blob} file
 * @param {boolean} [fatal] Whether to refuse bytes that are not text, or to replace them.
 */
export async function textOf(file, fatal = true) {
  if (file.size > MAX_BYTES) throw new Fault(null, "it is larger than the limit of 16 MiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [first, second] = bytes;
  let encoding = "utf-8";
  if (first === 0xff || second === 0) encoding = "utf-16le";
  if (first === 0xfe || first === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal }).decode(bytes);
  } catch {
    throw new Fault(null, "it is not UTF-8 or UTF-16 text, or is cut short");
  }
}

/**
 * @param {string} text
 * @returns {Generator<[number, string]>} Each line that is not blank, after its number.
 */
export function* linesOf(text) {
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim()) yield [index + 1, line.trim()];
  }
}

/**
 * @param {number} number
 * @param {string} line
 * @returns {Record<string, unknown>}
 */
export function parseLine(number, line) {
  const refuse = (/** @type {string} */ why) => new Fault(null, `line ${number} ${why}`);
  if (line.length > MAX_LINE_LENGTH && [...line].length > MAX_LINE_LENGTH) {
    throw refuse("is too long to be an event");
  }
  if (!line.startsWith("{")) throw refuse("is not a JSON object");
  let value;
  try {
    value = JSON.parse(line);
  } catch {
    throw new CutShort(null, `line ${number} is not a whole JSON object: it may be cut short`);
  }
  /** @type {Set<string>[]} */
  const open = [];
  for (const [token, string, colon] of line.matchAll(TOKEN)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MAX_DEPTH) throw refuse("is nested too deeply");
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (string) {
      const text = JSON.parse(string);
      if (!text.isWellFormed()) throw refuse("escapes half of a surrogate pair, which is not text");
      if (colon && open.at(-1)?.has(text)) throw refuse(`repeats the key ${quoted(text)}`);
      if (colon) open.at(-1)?.add(text);
    } else if (/[.eE]/.test(token)) {
      throw refuse(`holds ${quoted(token)}, and numbers must be whole`);
    } else if (BigInt(token.replace("-", "")) > MAX_INTEGER) {
      throw refuse("holds a number above 2^53");
    }
  }
  return value;
}
