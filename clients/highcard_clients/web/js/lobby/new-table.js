/** @import { Connection } from "../net/connection.js" */
import { STRATEGIES } from "../game/bots.js";
import { clockText, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { identityOf } from "../net/identity.js";
import { claimSeat, randomHex } from "../net/seats.js";
import { gamePath, navigate } from "../router.js";
import { h, set } from "../ui/dom.js";
import { createNameField } from "../ui/name-field.js";
import { field, select } from "../ui/parts.js";

const MODES = { bots: "Play bots", people: "Play people", watch: "Watch bots" };

const TERMS = [
  ["Seats", "How many play, bots included."],
  ["Packs", "Of 52 cards each. More packs make a longer game."],
  ["Clock", "The time for each turn, after which your highest card is played for you."],
  ["Pace", "How fast the bots play, so that you can follow."],
  ["Strategy", "counter counts cards, and is the strongest. The others play as their names say."],
  [
    "Seed",
    "A number that fixes the shuffle, to play the same deal again. Anyone can see the hands.",
  ],
];

/** @type {(from: number, to: number) => [number, string][]} */
const numbers = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, i) => [from + i, String(from + i)]);

/**
 * Names that leave the player's own free, as a table refuses a name that it already has.
 * @param {string} strategy
 * @param {number} count
 * @param {string} player
 */
function botNames(strategy, count, player) {
  const numbered = numbers(1, count + 1).map(([number]) => `${strategy}-${number}`);
  return (count === 1 ? [strategy, ...numbered] : numbered)
    .filter((name) => name.localeCompare(player, "en", { sensitivity: "base" }) !== 0)
    .slice(0, count);
}

/**
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function createTableForm(connection, signal) {
  const modes = Object.entries(MODES).map(([value, label], index) =>
    h("label", {}, h("input", { type: "radio", name: "mode", value, checked: index === 0 }), label),
  );
  const host = createNameField(connection, signal);
  const inputs = {
    name: host.input,
    seats: select({}, numbers(2, 10)),
    packs: select({}, numbers(1, 6)),
    bots: select({}, numbers(0, 8)),
    strategy: select(
      {},
      STRATEGIES.map((name) => [name, name]),
    ),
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
  const error = h("p", { class: "error", role: "alert" });
  const submit = h("button", {}, "Create the table");
  const form = h(
    "form",
    { class: "panel new-table", "aria-label": "New table", onchange: adapt, onsubmit: create },
    h("h2", {}, "New table"),
    h("div", { class: "segments", role: "radiogroup", "aria-label": "Kind of table" }, ...modes),
    host.field,
    host.standing,
    h(
      "div",
      { class: "fields" },
      field("Seats", inputs.seats),
      field("Packs", inputs.packs),
      field("Clock", inputs.clock),
      field("Pace", inputs.pace),
      field("Seats for bots", inputs.bots),
      field("Bots' strategy", inputs.strategy),
      field("Seed", inputs.seed),
    ),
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
  adapt();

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
      [inputs.name, mode !== "watch"],
      [inputs.clock, mode !== "watch"],
      [inputs.pace, mode === "watch"],
      [inputs.bots, mode === "people" && seats > 2],
      [inputs.strategy, bots > 0],
      [inputs.seed, mode !== "people"],
    ];
    for (const [input, wanted] of applies) {
      set(input, { disabled: !wanted }).parentElement?.toggleAttribute("hidden", !wanted);
    }
    host.standing.hidden = mode === "watch";
    for (const option of inputs.bots.options) option.disabled = option.index > seats - 2;
    if (mode === "people") inputs.bots.value = String(bots);
  }

  /** @param {Event} event */
  async function create(event) {
    event.preventDefault();
    const { mode, seats, bots } = plan();
    const strategy = inputs.strategy.value;
    const player = mode === "watch" ? "" : host.value();
    const settings = {
      host: player || undefined,
      host_key: identityOf(player)?.key,
      seats,
      packs: Number(inputs.packs.value),
      bots: botNames(strategy, bots, player).map((name) => ({
        strategy,
        name,
      })),
      clock: Number(inputs.clock.value),
      pace: mode === "watch" ? Number(inputs.pace.value) : undefined,
      seed: (mode !== "people" && inputs.seed.valueAsNumber) || undefined,
      unlisted: inputs.unlisted.checked,
      request: randomHex(),
    };
    submit.disabled = true;
    try {
      const table = await connection.request("create", settings, signal);
      if (player) claimSeat(table, player);
      navigate(gamePath(table.game));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = sentence(refusal.message);
      submit.disabled = false;
    }
  }

  return form;
}
