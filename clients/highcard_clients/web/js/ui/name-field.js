/** @import { Connection } from "../net/connection.js" */
import { isolated } from "../game/words.js";
import { identityOf, isSaved, ownIdentity } from "../net/identity.js";
import { recall } from "../storage.js";
import { fill, h } from "./dom.js";
import { field, icon, linkButton } from "./parts.js";

/**
 * Where a player gives their name, and can make it their own.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function createNameField(connection, signal) {
  const input = h("input", {
    name: "name",
    value: recall("name"),
    required: true,
    autocomplete: "nickname",
    autocapitalize: "words",
    spellcheck: "false",
    oninput: render,
  });
  const standing = h("p", { class: "hint standing" });
  const value = () => input.value.trim();
  const dialogs = () => import("./name-key.js");
  const take = () => {
    input.value = ownIdentity()?.name ?? input.value;
    render();
  };
  const claim = async () =>
    input.reportValidity() && (await dialogs()).claimName(connection, value(), take, signal);
  const manage = async () => (await dialogs()).showKey(connection, take, signal);

  function render() {
    input.setCustomValidity(problemWith(value()));
    const held = ownIdentity();
    if (held && !isSaved(held)) {
      const risk = `Only this browser has the key to ${isolated(held.name)}. `;
      fill(standing, risk, linkButton("Save your key", manage));
    } else if (identityOf(value())) {
      fill(standing, icon("verified"), "This name is yours. ", linkButton("Your key", manage));
    } else if (held) {
      fill(standing, "As a guest. ", linkButton(`Play as ${held.name}`, take));
    } else {
      const [first, second] = [
        linkButton("Claim this name", claim),
        linkButton("import a key", manage),
      ];
      fill(standing, "As a guest. ", first, " or ", second);
    }
  }

  render();
  return { field: field("Your name", input), standing, input, value };
}

/** @param {string} name The server has the last word; these are the usual slips. */
function problemWith(name) {
  if (!name) return "Type a name to play under.";
  if (/\s/.test(name)) return `A name is one word. Try ${name.replaceAll(/\s+/g, "_")}.`;
  if ([...name.normalize()].length > 32) return "A name has at most 32 characters.";
  return name.endsWith("*") ? "A name cannot end in *, which marks a turn's winner." : "";
}
