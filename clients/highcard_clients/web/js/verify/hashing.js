// The primitives of docs/format.md, on WebCrypto.

import { Skipped } from "./fault.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

export function needCrypto() {
  if (!crypto.subtle)
    throw new Skipped("This page is not a secure context, so it has no WebCrypto.");
}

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
export async function sha256(...parts) {
  needCrypto();
  const joined = Uint8Array.from(parts.flatMap((part) => [...part]));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", joined));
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
export async function isSigned({ key, signature }, ...lines) {
  needCrypto();
  try {
    const publicKey = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, [
      "verify",
    ]);
    const statement = utf8(lines.join("\n"));
    return await crypto.subtle.verify("Ed25519", publicKey, fromHex(signature), statement);
  } catch (error) {
    if (error instanceof DOMException && error.name === "DataError") return false;
    throw error;
  }
}
