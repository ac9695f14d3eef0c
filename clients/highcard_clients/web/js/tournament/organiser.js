/** @import { Connection } from "../net/connection.js" */
/** @import { Tournament } from "./shapes.js" */
import { counted, isolated } from "../game/words.js";
import { loadRulesets } from "../net/rulesets.js";
import { h, refill, set } from "../ui/dom.js";
import { confirmFirst, field, openDialog } from "../ui/parts.js";
import { linkToShare } from "../ui/sharing.js";
import { partIn } from "./entries.js";
import { makeKeyLink, organise } from "./requests.js";

/**
 * What only the organiser can do.
 * @param {Connection} connection
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function createOrganiser(connection, id, signal) {
  /** @type {string[]} */
  let taken = [];
  const element = h("section", { class: "panel stack organiser", "aria-label": "Organiser" });
  const [strategy, entrant] = [h("select"), h("select")];
  const holding = h("span");
  const plan = h("p", { class: "hint" });
  const start = h("button", { onclick: () => ask("start_tournament") }, "Start the tournament");
  const addBot = () => {
    let name = strategy.value;
    for (let number = 2; taken.includes(name); number++) name = `${strategy.value}-${number}`;
    taken.push(name);
    return ask("add_bot", { strategy: strategy.value, name });
  };
  const cancel = () =>
    confirmFirst(
      "Cancel this tournament?",
      "It ends for everyone, with no winner. The games that were played are kept.",
      ["Yes, cancel it", "Carry on"],
      () => ask("cancel_tournament"),
    );

  /** @param {string} [name] */
  async function showKey(name) {
    const link = await makeKeyLink(connection, id, name, signal);
    const power = name ? `plays as ${isolated(name)}` : "can organise this tournament";
    openDialog(
      name ? `Let ${isolated(name)} back in` : "Organise from another device",
      h("p", {}, `Whoever opens this link ${power}, so show it to nobody else.`),
      linkToShare("Secret link", link, true),
    );
  }

  /** @type {(label: string, onclick: () => unknown) => HTMLElement} */
  const quiet = (label, onclick) => h("button", { class: "quiet", onclick }, label);
  /** @type {(op: Parameters<typeof organise>[1], fields?: object) => Promise<unknown>} */
  const ask = (op, fields = {}) => organise(connection, op, id, fields, signal);
  const excuse = quiet("Sit them out", () => ask("sit_out", { name: entrant.value }));
  const helping = h(
    "details",
    {},
    h("summary", {}, "Has someone lost their phone, or gone out?"),
    field("Entrant", entrant),
    h(
      "div",
      { class: "row" },
      quiet("Let them back in", () => showKey(entrant.value)),
      excuse,
    ),
  );

  /** @param {string} ruleset */
  async function offerStrategies(ruleset) {
    const found = (await loadRulesets()).find(({ name }) => name === ruleset);
    offer(strategy, found ? [...new Set([found.usual_strategy, ...found.strategies])] : []);
  }

  /** @param {string} name */
  const remove = (name) =>
    confirmFirst(
      `Remove ${isolated(name)}?`,
      "Once the tournament has started, their results stay, and a game that is under way is played out.",
      ["Yes, remove", "Keep them"],
      () => ask("remove_entrant", { name }),
    );

  /** @param {Tournament} tournament */
  function render(tournament) {
    const { status, entrants, round, planned_rounds, standings, paused, seats } = tournament;
    set(element, { hidden: !partIn(id).organiser || !["waiting", "playing"].includes(status) });
    if (element.hidden) return;
    const open = status === "waiting";
    if (open) offerStrategies(tournament.ruleset);
    taken = standings.map(({ name }) => name.toLowerCase());
    const people = standings.filter(({ bot, withdrawn }) => !bot && !withdrawn);
    offer(entrant, people.map(({ name }) => name).sort());
    helping.hidden = people.length === 0;
    const roundsToCome = !open && round < planned_rounds;
    excuse.hidden = !roundsToCome;
    start.disabled = entrants < 2;
    const filled = seats > 2 && entrants % seats > 0 ? " House bots fill the empty seats." : "";
    plan.textContent =
      entrants < 2
        ? "It takes two entrants to start."
        : `${entrants} entrants will play ${counted(planned_rounds, "round")}.${filled}`;
    refill(holding, [paused, roundsToCome], () => [
      paused
        ? h("button", { onclick: () => ask("resume_tournament") }, "Resume")
        : roundsToCome && quiet("Pause after this round", () => ask("pause_tournament")),
    ]);
    const bots = () =>
      h(
        "div",
        { class: "row joined" },
        field("A bot of the server's", strategy),
        quiet("Add the bot", addBot),
      );
    refill(element, status, () => [
      ...(open
        ? [h("h2", {}, "You are the organiser"), bots(), start, plan]
        : [h("div", { class: "heading" }, h("h2", {}, "Organiser"), holding)]),
      helping,
      h(
        "div",
        { class: "row" },
        quiet("Add a device", () => showKey()),
        quiet("Cancel the tournament", cancel),
      ),
    ]);
  }

  return { element, render, remove };
}

/**
 * @param {HTMLSelectElement} list
 * @param {string[]} values
 */
function offer(list, values) {
  const chosen = list.value;
  refill(list, values, () =>
    values.map((value) => h("option", { value, selected: value === chosen }, value)),
  );
}
