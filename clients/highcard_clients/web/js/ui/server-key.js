// The server's key is trusted on first sight, like an SSH host's. A key once trusted stays so,
// since the games that it sealed never change.

import { recall, remember } from "../storage.js";
import { byId, fill, h } from "./dom.js";

/** Fires "change" when the visitor trusts another key. */
export const trust = new EventTarget();

/** @returns {string[]} */
export const trustedKeys = () => [recall("key") ?? [], recall("earlier-keys") ?? []].flat();

/** @returns {Promise<string | null>} The key that the server shows now, trusted or not. */
export async function checkServerKey() {
  // If the server has gone again, the next connection will ask.
  const key = await fetch("/key")
    .then(async (response) => (await response.text()).trim())
    .catch(() => "");
  if (!/^[0-9a-f]{64}$/.test(key)) return null;
  const known = trustedKeys();
  if (known.length === 0 || known.includes(key)) accept(key);
  else if (recall("key-put-aside") !== key) warnOfKey(key);
  return key;
}

/** @param {string} key */
function accept(key) {
  const others = trustedKeys().filter((known) => known !== key);
  remember("earlier-keys", others);
  remember("key", key);
  fill(byId("key-warning"));
}

/** @param {string} key */
export function warnOfKey(key) {
  const warning = byId("key-warning");
  const trustIt = () => {
    accept(key);
    trust.dispatchEvent(new Event("change"));
  };
  const putAside = () => {
    remember("key-put-aside", key);
    fill(warning);
  };
  const meaning =
    "The key is how you know that a game was recorded here. Its operator may have replaced it, " +
    "or someone else may be answering at this address, so ask them if you can. You can still " +
    "watch and play, but new games will not show as verified until you trust it. Older games " +
    "stay verified either way.";
  fill(
    warning,
    h("strong", {}, "This server's signing key has changed."),
    h("p", {}, meaning),
    h("p", {}, "It was ", h("code", {}, recall("key"))),
    h("p", {}, "It is now ", h("code", {}, key)),
    h(
      "div",
      { class: "row" },
      h("button", { onclick: trustIt }, "Trust the new key"),
      h("button", { class: "quiet", onclick: putAside }, "Not now"),
    ),
  );
}
