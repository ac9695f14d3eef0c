// The primitives of docs/format.md. They are noble's, since a browser withholds its own from a
// page on plain HTTP.

import * as noble from "./vendor/noble.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Bytes} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) =>
  Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @param {number} n */
export const u32 = (n) => Uint8Array.of(n >>> 24, n >>> 16, n >>> 8, n);

/** @param {Bytes[]} parts */
export function sha256(...parts) {
  const hash = noble.sha256.create();
  for (const part of parts) hash.update(part);
  return hash.digest();
}

/** @param {(string | number)[]} values */
export function mix(...values) {
  const strings = values.map((value) => utf8(String(value)));
  return sha256(...strings.flatMap((bytes) => [u32(bytes.length), bytes]));
}

/**
 * @param {unknown} value
 * @returns {string}
 */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!(value instanceof Object)) return JSON.stringify(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`);
  return `{${members.join(",")}}`;
}

/**
 * @param {{key: string, signature: string}} signed
 * @param {(string | number)[]} lines
 */
export function isSigned({ key, signature }, ...lines) {
  if (key.length !== 64 || signature.length !== 128) return false;
  const statement = utf8(lines.join("\n"));
  return (
    // This also refuses a key of small order, under which one signature fits every statement.
    noble.verify(fromHex(signature), statement, fromHex(key), { zip215: false }) &&
    // noble overlooks a part of small order in either point, and `highcard audit` does not.
    [key, signature.slice(0, 64)]
      .map((hex) => noble.Point.fromHex(hex))
      .every((point) => point.isTorsionFree() && !point.isSmallOrder())
  );
}

/**
 * @param {string} secret
 * @param {string[]} lines
 */
export const sign = (secret, ...lines) => ({
  key: toHex(noble.getPublicKey(fromHex(secret))),
  signature: toHex(noble.sign(utf8(lines.join("\n")), fromHex(secret))),
});
