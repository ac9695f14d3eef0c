/** @import { Connection } from "../net/connection.js" */
/** @import { Ruleset } from "../types.js" */
/** @import { createNameField } from "../ui/name-field.js" */
import { sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { isClassic } from "../net/rulesets.js";
import { gamePath, navigate } from "../router.js";
import { h } from "../ui/dom.js";
import { linkButton } from "../ui/parts.js";
import { playAnyone, playBots } from "./starting.js";

const NAMELESS = "Guest";

/**
 * Every game that the server has, each one tap from a table.
 * @param {Connection} connection
 * @param {Ruleset[]} rulesets
 * @param {ReturnType<typeof createNameField>} player
 * @param {(ruleset: Ruleset) => void} invite
 * @param {AbortSignal} signal
 */
export function createGameChoice(connection, rulesets, player, invite, signal) {
  const error = h("p", { class: "error", role: "alert" });
  let starting = false;

  /**
   * @param {typeof playBots} way
   * @param {Ruleset} ruleset
   */
  async function start(way, { name }) {
    // Bots need no introduction.
    const nameless = way === playBots && !player.value();
    if (starting || !(nameless || player.input.reportValidity())) return;
    starting = true;
    try {
      navigate(gamePath(await way(connection, name, nameless ? NAMELESS : player.value(), signal)));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = sentence(refusal.message);
      starting = false;
    }
  }

  /** @param {Ruleset} ruleset */
  function tile(ruleset) {
    const { title, text, min_seats: least, max_seats: most } = ruleset;
    /** @type {(label: string, way: typeof playBots) => HTMLElement} */
    const button = (label, way) => h("button", { onclick: () => start(way, ruleset) }, label);
    const seats = `${least === most ? least : `${least}–${most}`} players`;
    return h(
      "div",
      { class: "ruleset", role: "group", "aria-label": title },
      h("div", { class: "heading" }, h("h2", {}, title), h("p", {}, seats)),
      h(
        "p",
        { class: "pitch" },
        text.match(/^.{0,140}?(?:[.!?](?=\s|$)|$)/s)?.[0] ?? `${text.slice(0, 140)}…`,
      ),
      h("div", { class: "row" }, button("Play anyone", playAnyone), button("Play bots", playBots)),
      h(
        "div",
        { class: "row" },
        linkButton("Invite friends", () => invite(ruleset)),
        linkButton("Rules", () => explain(ruleset)),
      ),
    );
  }

  return h("div", { class: "choice" }, ...rulesets.map(tile), error);
}

/** @param {Ruleset} ruleset */
async function explain({ name, version, title }) {
  const { showRules, showRulesOf } = await import("../ui/rules.js");
  if (isClassic({ ruleset: name })) showRules();
  else await showRulesOf({ ruleset: name, ruleset_version: version, title });
}
