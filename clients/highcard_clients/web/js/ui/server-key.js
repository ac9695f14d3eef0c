// The server's key is trusted on first sight, like an SSH host's.

import { recall, remember } from "../storage.js";
import { byId, fill, h } from "./dom.js";

/** @returns {string | null} */
export const knownKey = () => recall("key");

export async function checkServerKey() {
  // If the server has gone again, the next connection will ask.
  const key = await fetch("/key")
    .then(async (response) => response.ok && (await response.text()).trim())
    .catch(() => null);
  if (!key) return;
  const known = knownKey();
  const warning = byId("key-warning");
  const accept = () => {
    remember("key", key);
    fill(warning);
  };
  if (known === null || known === key) return accept();
  fill(
    warning,
    h("strong", {}, "This server's signing key has changed."),
    h("p", {}, "Its operator may have replaced the key, or this may be another server."),
    h("p", {}, "It was ", h("code", {}, known)),
    h("p", {}, "It is now ", h("code", {}, key)),
    h("button", { onclick: accept }, "Trust the new key"),
  );
}
