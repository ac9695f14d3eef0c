/** @import { Connection } from "../net/connection.js" */
/** @import { Ruleset } from "../types.js" */
import { clockText, sentence } from "../game/words.js";
import { numbers, optionField } from "../lobby/new-table.js";
import { Refusal } from "../net/connection.js";
import { navigate, tournamentPath } from "../router.js";
import { fill, h, set } from "../ui/dom.js";
import { field, select } from "../ui/parts.js";
import { create } from "./requests.js";
import { durationText, FORMATS } from "./words.js";

const MEANINGS = {
  "round-robin": "Everyone meets everyone, as far as the tables allow. Best for up to about ten.",
  swiss: "A few rounds, each against someone with a like score. For any number.",
};

/**
 * @param {Connection} connection
 * @param {Ruleset[]} rulesets
 * @param {AbortSignal} signal
 */
export function createTournamentForm(connection, rulesets, signal) {
  const formats = /** @type {const} */ (["round-robin", "swiss"]).map((value, index) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "format", value, checked: index === 0 }),
      FORMATS[value],
    ),
  );
  const inputs = {
    title: h("input", { required: true, maxlength: 80, placeholder: "Friday night cards" }),
    game: select(
      { onchange: takeRuleset },
      rulesets.map(({ name, title }) => [name, title]),
    ),
    seats: h("select"),
    rounds: h("input", { type: "number", min: 1, max: 32, placeholder: "automatic" }),
    clock: select(
      {},
      [5, 10, 15, 30, 60].map((seconds) => [seconds, clockText(seconds)]),
      15,
    ),
    wait: select(
      {},
      [15, 30, 60, 120, 300].map((seconds) => [seconds, durationText(seconds)]),
      60,
    ),
    pause: select(
      {},
      [5, 15, 30, 60, 120, 300].map((seconds) => [seconds, durationText(seconds)]),
      15,
    ),
    late: h("input", { type: "checkbox" }),
    unlisted: h("input", { type: "checkbox" }),
  };
  /** @type {[string, ReturnType<typeof optionField>][]} */
  let options = [];
  const optionList = h("div", { class: "stack house-rules" });
  const rounds = field("Rounds", inputs.rounds);
  const meaning = h("p", { class: "hint" });
  const error = h("p", { class: "error", role: "alert" });
  const submit = h("button", {}, "Create the tournament");
  const form = h(
    "form",
    { class: "panel new-table", "aria-label": "New tournament", onchange: adapt, onsubmit },
    h("h2", {}, "New tournament"),
    field("Title", inputs.title),
    field("Game", inputs.game),
    h("div", { class: "segments", role: "radiogroup", "aria-label": "Format" }, ...formats),
    meaning,
    h(
      "div",
      { class: "fields" },
      field("At a table", inputs.seats),
      field("Clock", inputs.clock),
      field("Wait for no-shows", inputs.wait),
      field("Between rounds", inputs.pause),
      rounds,
    ),
    optionList,
    h("label", { class: "row" }, inputs.late, "Late entry: people may join after the start"),
    h("label", { class: "row" }, inputs.unlisted, "Unlisted: only the link finds it"),
    error,
    submit,
  );
  const format = () => /** @type {keyof typeof MEANINGS} */ (new FormData(form).get("format"));
  takeRuleset();

  function takeRuleset() {
    const ruleset = rulesets[inputs.game.selectedIndex];
    const sizes = numbers(Math.max(2, ruleset.min_seats), ruleset.max_seats);
    fill(inputs.seats, ...select({}, sizes).options).value = String(
      Math.max(2, ruleset.usual_seats),
    );
    options = Object.entries(ruleset.options).map(([key, one]) => [key, optionField(key, one)]);
    fill(optionList, ...options.map(([, { element }]) => element));
    adapt();
  }

  function adapt() {
    meaning.textContent = MEANINGS[format()];
    rounds.hidden = format() !== "swiss" && inputs.seats.value === "2";
    set(inputs.rounds, { disabled: rounds.hidden });
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const settings = {
      title: inputs.title.value.trim(),
      format: format(),
      rounds: (!rounds.hidden && inputs.rounds.valueAsNumber) || undefined,
      clock: Number(inputs.clock.value),
      wait: Number(inputs.wait.value),
      pause: Number(inputs.pause.value),
      ruleset: inputs.game.value,
      options: Object.fromEntries(options.map(([key, { value }]) => [key, value()])),
      seats: Number(inputs.seats.value),
      late_entry: inputs.late.checked,
      unlisted: inputs.unlisted.checked,
    };
    submit.disabled = true;
    try {
      navigate(tournamentPath(await create(connection, settings, signal)));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = sentence(refusal.message);
      submit.disabled = false;
    }
  }

  return form;
}
