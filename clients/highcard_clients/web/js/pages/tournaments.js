/** @import { Connection } from "../net/connection.js" */
import { loadRulesets } from "../net/rulesets.js";
import { createTournamentList } from "../tournament/list.js";
import { createTournamentForm } from "../tournament/new-tournament.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";

const INTRO =
  "Create one and share its link. Everyone is paired, and taken to each of their games. " +
  "Guests, named players and bots can all enter.";

/**
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export async function showTournaments(root, connection, signal) {
  const rulesets = (await loadRulesets()).filter(({ max_seats }) => max_seats > 1);
  if (signal.aborted) return;
  const intro = h(
    "div",
    { class: "intro" },
    h("h1", {}, "Hold a tournament"),
    h("p", { class: "muted" }, INTRO),
  );
  const form = createTournamentForm(connection, rulesets, signal);
  const lists = h(
    "div",
    { class: "lists" },
    createTournamentList(connection, { brief: false }, signal),
  );
  fill(root, h("div", { class: "lobby" }, intro, form, lists));
  setTitle("Tournaments");
}
