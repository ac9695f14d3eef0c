/** @import { Connection } from "../net/connection.js" */
/** @import { Tournament } from "./shapes.js" */
import { STRATEGIES } from "../game/bots.js";
import { counted, isolated } from "../game/words.js";
import { h, refill, set } from "../ui/dom.js";
import { confirmFirst, field, select } from "../ui/parts.js";
import { partIn } from "./entries.js";
import { organise } from "./requests.js";

/**
 * What only the browser that created a tournament can do.
 * @param {Connection} connection
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function createOrganiser(connection, id, signal) {
  /** @type {string[]} */
  let taken = [];
  const element = h("section", { class: "panel stack organiser", "aria-label": "Organiser" });
  const strategy = select(
    {},
    STRATEGIES.map((name) => [name, name]),
  );
  const plan = h("p", { class: "hint" });
  const start = h(
    "button",
    { onclick: () => organise(connection, "start_tournament", id, {}, signal) },
    "Start the tournament",
  );
  const addBot = () => {
    let name = strategy.value;
    for (let number = 2; taken.includes(name); number++) name = `${strategy.value}-${number}`;
    taken.push(name);
    return organise(connection, "add_bot", id, { strategy: strategy.value, name }, signal);
  };
  const cancel = () =>
    confirmFirst(
      "Cancel this tournament?",
      "It ends for everyone, with no winner. The games that were played are kept.",
      ["Yes, cancel it", "Carry on"],
      () => organise(connection, "cancel_tournament", id, {}, signal),
    );

  /** @param {string} name */
  const remove = (name) =>
    confirmFirst(
      `Remove ${isolated(name)}?`,
      "Once the tournament has started, their results stay, and a game that is under way is played out.",
      ["Yes, remove", "Keep them"],
      () => organise(connection, "remove_entrant", id, { name }, signal),
    );

  /** @param {Tournament} tournament */
  function render({ status, entrants, planned_rounds, standings }) {
    taken = standings.map(({ name }) => name.toLowerCase());
    start.disabled = entrants < 2;
    plan.textContent =
      entrants < 2
        ? "It takes two entrants to start."
        : `${entrants} entrants will play ${counted(planned_rounds, "round")}.`;
    set(element, { hidden: !partIn(id).organiser || !["waiting", "playing"].includes(status) });
    const quit = h("button", { class: "quiet", onclick: cancel }, "Cancel the tournament");
    refill(element, status, () =>
      status === "waiting"
        ? [
            h("h2", {}, "You are the organiser"),
            h(
              "div",
              { class: "row joined" },
              field("A bot of the server's", strategy),
              h("button", { class: "quiet", onclick: addBot }, "Add the bot"),
            ),
            start,
            plan,
            quit,
          ]
        : [h("div", { class: "heading" }, h("h2", {}, "Organiser"), quit)],
    );
  }

  return { element, render, remove };
}
