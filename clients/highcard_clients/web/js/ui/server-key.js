// The server's key is trusted on first sight, like an SSH host's.

import { recall, remember } from "../storage.js";
import { byId, fill, h, refill } from "./dom.js";

/** @returns {string | null} */
export const knownKey = () => recall("key");

/** @param {string} key The key that the server shows now. */
export function noticeKey(key) {
  const known = knownKey();
  if (known === null) remember("key", key);
  if (known === null || known === key) return;
  const warning = byId("key-warning");
  const accept = () => {
    remember("key", key);
    fill(warning);
  };
  refill(warning, [known, key], () => [
    h("strong", {}, "This server's signing key has changed."),
    h("p", {}, "Its operator may have replaced the key, or this may be another server."),
    h("p", {}, "It was ", h("code", {}, known), " and is now ", h("code", {}, key)),
    h("button", { onclick: accept }, "Trust the new key"),
  ]);
}
