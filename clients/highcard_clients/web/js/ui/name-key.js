// Claiming a name, and moving its key between devices.

/** @import { Connection } from "../net/connection.js" */
/** @import { Identity } from "../net/identity.js" */
import { isolated, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { claim, isSaved, keyLine, noteSaved, ownIdentity, readKeyLine } from "../net/identity.js";
import { playerPath } from "../router.js";
import { askToPersist } from "../storage.js";
import { h, set } from "./dom.js";
import { notify } from "./notices.js";
import { field, openDialog } from "./parts.js";
import { copy, save, textBox } from "./sharing.js";

/**
 * @param {Connection} connection
 * @param {string} name
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export async function claimName(connection, name, changed, signal) {
  try {
    await claim(connection, { name }, signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const next =
      error.code === "name_taken"
        ? "If it is yours, import its key. Otherwise choose another name."
        : "You can still play as a guest.";
    openDialog(
      "The name was not claimed",
      h("p", {}, `${sentence(error.message)}.`),
      h("p", {}, next),
    );
    return;
  }
  changed();
  showKey(connection, changed, signal);
}

/**
 * @param {Connection} connection
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function showKey(connection, changed, signal) {
  const held = ownIdentity();
  if (held && !isSaved(held)) return requireSaving(held, changed);
  const line = h("input", { required: true, autocomplete: "off", spellcheck: "false" });
  const error = h("p", { class: "error", role: "alert" });
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    try {
      const wanted = readKeyLine(line.value);
      await claim(connection, wanted, signal);
      noteSaved();
      notify(`You now play as ${isolated(wanted.name)}`);
      dialog.close();
      changed();
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = `${sentence(refusal.message)}.`;
    }
  };
  const importing = [
    h("p", { class: "muted" }, held ? REPLACES : FROM_ELSEWHERE),
    h(
      "form",
      { class: "row joined", onsubmit: submit },
      field("Key to import", line),
      h("button", { class: held && "quiet" }, "Import"),
    ),
    error,
  ];
  const dialog = held
    ? openDialog(
        `${isolated(held.name)} is yours`,
        ...keeping(held),
        h("a", { href: playerPath(held.name) }, "Your profile"),
        h("details", { class: "stack" }, h("summary", {}, "Use another name's key"), ...importing),
      )
    : openDialog("Import a name", ...importing);
}

const REPLACES = "A browser holds one name, so this replaces the key above.";
const FROM_ELSEWHERE =
  "Paste the line that Your key shows in another browser, or that highcard name export prints.";

/**
 * A browser may delete the only copy of a key, so this stays open until there is another.
 * @param {Identity} identity
 * @param {() => void} changed
 */
function requireSaving(identity, changed) {
  const saved = () => {
    noteSaved();
    askToPersist();
    dialog.close();
    changed();
  };
  const dialog = openDialog(
    `Save the key to ${isolated(identity.name)}`,
    ...keeping(identity, saved),
  );
  dialog.querySelector(".heading button")?.remove();
  set(dialog, { oncancel: (event) => event.preventDefault(), closedby: "none" });
}

/**
 * @param {Identity} identity
 * @param {() => void} [saved]
 */
function keeping(identity, saved) {
  const line = keyLine(identity);
  const download = () => {
    save(new Blob([`${line}\n`]), "highcard-name.txt");
    saved?.();
  };
  const copyLine = async () => (await copy(line, "key")) && saved?.();
  return [
    h(
      "p",
      {},
      h("strong", {}, "Keep this line somewhere safe. "),
      "There is no password. You need it to use your name on another device, and to get the name " +
        "back if this browser clears its data, as Safari can after a week. Anyone who has it can " +
        "play as you.",
    ),
    field("Your key", textBox(line)),
    h(
      "div",
      { class: "row" },
      h("button", { onclick: download }, "Save as a file"),
      h("button", { class: "quiet", onclick: copyLine }, "Copy"),
    ),
  ];
}
