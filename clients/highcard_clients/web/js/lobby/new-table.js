/** @import { Connection } from "../net/connection.js" */
/** @import { Option, Ruleset } from "../types.js" */
/** @import { createNameField } from "../ui/name-field.js" */
import { clockText, optionName, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { gamePath, navigate } from "../router.js";
import { fill, h, set } from "../ui/dom.js";
import { field, select } from "../ui/parts.js";
import { botsFor, openTable } from "./starting.js";

const MODES = { bots: "Play bots", people: "Play people", watch: "Watch bots" };

// A number with more values than this is typed, and not picked from a list.
const LONGEST_LIST = 20;

const TERMS = [
  ["Seats", "How many play, bots included."],
  ["Clock", "The time for each turn, after which a move is made for you."],
  ["Pace", "How fast the bots play, so that you can follow."],
  ["Strategy", "How the bots play. The first in the list is the game's usual one."],
  [
    "Seed",
    "A number that fixes the shuffle, to play the same deal again. Anyone can see the hands.",
  ],
];

/** @type {(from: number, to: number) => [number, string][]} */
export const numbers = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, i) => [from + i, String(from + i)]);

/**
 * @param {string} key
 * @param {Option} option
 */
export function optionField(
  key,
  { default: usual, help, min = -Infinity, max = Infinity, choices },
) {
  if (typeof usual === "boolean") {
    const box = h("input", { type: "checkbox", checked: usual });
    const element = h("label", { class: "row" }, box, help || optionName(key));
    return { element, value: () => box.checked };
  }
  /** @type {[string | number, string][] | false} */
  const listed =
    choices?.map((word) => [word, word]) ?? (max - min < LONGEST_LIST && numbers(min, max));
  const input = listed
    ? select({}, listed, usual)
    : h("input", { type: "number", min, max, value: usual, required: true });
  const element = h(
    "div",
    { class: "option" },
    field(optionName(key), input),
    h("p", { class: "hint" }, help),
  );
  return { element, value: () => (typeof usual === "number" ? Number(input.value) : input.value) };
}

/**
 * @param {Connection} connection
 * @param {Ruleset[]} rulesets
 * @param {ReturnType<typeof createNameField>} host
 * @param {AbortSignal} signal
 */
export function createTableForm(connection, rulesets, host, signal) {
  const modes = Object.entries(MODES).map(([value, label], index) =>
    h("label", {}, h("input", { type: "radio", name: "mode", value, checked: index === 0 }), label),
  );
  const inputs = {
    game: select(
      { onchange: takeRuleset },
      rulesets.map(({ name, title }) => [name, title]),
    ),
    seats: h("select"),
    bots: select({}, numbers(0, 8)),
    strategy: h("select"),
    clock: select(
      {},
      [10, 30, 60, 300, 0].map((seconds) => [seconds, clockText(seconds)]),
      30,
    ),
    pace: select(
      {},
      [0.5, 1, 2, 4].map((seconds) => [seconds, clockText(seconds)]),
      2,
    ),
    seed: h("input", { type: "number", min: 1, max: 2 ** 32 - 1, placeholder: "optional" }),
    unlisted: h("input", { type: "checkbox" }),
  };
  /** @type {[string, ReturnType<typeof optionField>][]} */
  let options = [];
  const optionList = h("div", { class: "stack house-rules" });
  const error = h("p", { class: "error", role: "alert" });
  const submit = h("button", {}, "Create the table");
  const form = h(
    "form",
    { class: "panel new-table", "aria-label": "New table", onchange: adapt, onsubmit: create },
    h("h2", {}, "New table"),
    h("div", { class: "segments", role: "radiogroup", "aria-label": "Kind of table" }, ...modes),
    field("Game", inputs.game),
    h(
      "div",
      { class: "fields" },
      field("Seats", inputs.seats),
      field("Clock", inputs.clock),
      field("Pace", inputs.pace),
      field("Seats for bots", inputs.bots),
      field("Bots' strategy", inputs.strategy),
      field("Seed", inputs.seed),
    ),
    optionList,
    h("label", { class: "row" }, inputs.unlisted, "Unlisted: only the link finds it"),
    h(
      "details",
      { class: "hint" },
      h("summary", {}, "What do these mean?"),
      h(
        "dl",
        { class: "terms" },
        ...TERMS.flatMap(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)]),
      ),
    ),
    error,
    submit,
  );
  takeRuleset();

  function takeRuleset() {
    const ruleset = rulesets[inputs.game.selectedIndex];
    const { min_seats, max_seats, usual_seats, strategies, usual_strategy } = ruleset;
    const usualFirst = [...new Set([usual_strategy, ...strategies])];
    fill(inputs.seats, ...select({}, numbers(min_seats, max_seats)).options).value =
      String(usual_seats);
    fill(inputs.strategy, ...usualFirst.map((name) => h("option", { value: name }, name)));
    options = Object.entries(ruleset.options).map(([key, option]) => [
      key,
      optionField(key, option),
    ]);
    fill(optionList, ...options.map(([, { element }]) => element));
    adapt();
  }

  /** @param {Ruleset} ruleset Make the form ready for a table of it, for friends. */
  function offer({ name }) {
    inputs.game.value = name;
    modes[Object.keys(MODES).indexOf("people")].click();
    takeRuleset();
    submit.focus({ preventScroll: true });
    form.scrollIntoView({ block: "nearest" });
  }

  function plan() {
    const mode = new FormData(form).get("mode");
    const seats = Number(inputs.seats.value);
    const invited = Math.min(Number(inputs.bots.value), seats - 2);
    return { mode, seats, bots: mode === "people" ? invited : seats - Number(mode === "bots") };
  }

  /** Offer only what applies to this kind of table. */
  function adapt() {
    const { mode, seats, bots } = plan();
    /** @type {[HTMLElement, boolean][]} */
    const applies = [
      [inputs.clock, mode !== "watch"],
      [inputs.pace, mode === "watch"],
      [inputs.bots, mode === "people" && seats > 2],
      [inputs.strategy, bots > 0],
      [inputs.seed, mode !== "people"],
    ];
    for (const [input, wanted] of applies) {
      set(input, { disabled: !wanted }).parentElement?.toggleAttribute("hidden", !wanted);
    }
    for (const option of inputs.bots.options) option.disabled = option.index > seats - 2;
    if (mode === "people") inputs.bots.value = String(bots);
  }

  /** @param {Event} event */
  async function create(event) {
    event.preventDefault();
    const { mode, seats, bots } = plan();
    if (mode !== "watch" && !host.input.reportValidity()) return;
    const player = mode === "watch" ? "" : host.value();
    const settings = {
      ruleset: inputs.game.value,
      options: Object.fromEntries(options.map(([key, { value }]) => [key, value()])),
      seats,
      bots: botsFor(inputs.strategy.value, bots, player),
      clock: Number(inputs.clock.value),
      pace: mode === "watch" ? Number(inputs.pace.value) : undefined,
      seed: (mode !== "people" && inputs.seed.valueAsNumber) || undefined,
      unlisted: inputs.unlisted.checked,
    };
    submit.disabled = true;
    try {
      navigate(gamePath(await openTable(connection, settings, player, signal)));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = sentence(refusal.message);
      submit.disabled = false;
    }
  }

  return { element: form, offer };
}
