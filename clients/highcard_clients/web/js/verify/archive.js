// Read an archive however it was saved, but refuse JSON that two readers could read differently.

import { Fault, quoted } from "./fault.js";

const MAX_BYTES = 16 * 2 ** 20;
// The longest event, a shuffle of six packs, stays well below this even when fully escaped.
const MAX_LINE_LENGTH = 2 ** 16;
const MAX_DEPTH = 3;
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|[[\]{}]|-?\d[\d.eE+-]*/gs;

/**
 * @param {Blob} file
 * @returns {Promise<Record<string, unknown>[]>} One object for each line that is not blank.
 */
export async function readArchive(file) {
  if (file.size > MAX_BYTES) throw new Fault(null, "an archive is at most 16 MiB");
  const lines = decode(new Uint8Array(await file.arrayBuffer())).split(/\r\n?|\n/);
  const objects = lines.flatMap((line, i) => (line.trim() ? [parse(line.trim(), i + 1)] : []));
  if (objects.length === 0) throw new Fault(null, "the file is empty");
  return objects;
}

/** @param {Uint8Array} bytes */
function decode(bytes) {
  const [first, second] = bytes;
  let encoding = "utf-8";
  if (first === 0xff || second === 0) encoding = "utf-16le";
  if (first === 0xfe || first === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Fault(null, "the file is not UTF-8 or UTF-16 text");
  }
}

/**
 * @param {string} line
 * @param {number} number
 * @returns {Record<string, unknown>}
 */
function parse(line, number) {
  const refuse = (/** @type {string} */ why) => new Fault(null, `line ${number} ${why}`);
  if (line.length > MAX_LINE_LENGTH) throw refuse("is too long to be an event");
  let value;
  try {
    value = JSON.parse(line);
  } catch {
    throw refuse("is not a whole JSON object; an archive has one event on each line");
  }
  if (!line.startsWith("{")) {
    throw refuse("is not a JSON object");
  }
  /** @type {Set<string>[]} */
  const open = [];
  for (const [token, string, colon] of line.matchAll(TOKEN)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MAX_DEPTH) throw refuse("is nested too deeply");
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (colon) {
      const key = JSON.parse(string);
      if (open.at(-1)?.has(key)) throw refuse(`repeats the key ${quoted(key)}`);
      open.at(-1)?.add(key);
    } else if (!string && /[.eE]/.test(token)) {
      throw refuse(`holds ${quoted(token)}, and numbers must be whole`);
    }
  }
  return value;
}
