/** @import { Connection } from "../net/connection.js" */
import { clockText, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { navigate, tournamentPath } from "../router.js";
import { h, set } from "../ui/dom.js";
import { field, select } from "../ui/parts.js";
import { create } from "./requests.js";
import { durationText, FORMATS } from "./words.js";

const MEANINGS = {
  "round-robin": "Everyone plays everyone once. Best for up to about ten.",
  swiss: "A few rounds, each against someone with a like score. For any number.",
};

/**
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function createTournamentForm(connection, signal) {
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
    unlisted: h("input", { type: "checkbox" }),
  };
  const rounds = field("Rounds", inputs.rounds);
  const meaning = h("p", { class: "hint" });
  const error = h("p", { class: "error", role: "alert" });
  const submit = h("button", {}, "Create the tournament");
  const form = h(
    "form",
    { class: "panel new-table", "aria-label": "New tournament", onchange: adapt, onsubmit },
    h("h2", {}, "New tournament"),
    field("Title", inputs.title),
    h("div", { class: "segments", role: "radiogroup", "aria-label": "Format" }, ...formats),
    meaning,
    h(
      "div",
      { class: "fields" },
      field("Clock", inputs.clock),
      field("Wait for no-shows", inputs.wait),
      rounds,
    ),
    h("label", { class: "row" }, inputs.unlisted, "Unlisted: only the link finds it"),
    error,
    submit,
  );
  const format = () => /** @type {keyof typeof MEANINGS} */ (new FormData(form).get("format"));
  adapt();

  function adapt() {
    meaning.textContent = MEANINGS[format()];
    rounds.hidden = format() !== "swiss";
    set(inputs.rounds, { disabled: rounds.hidden });
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const settings = {
      title: inputs.title.value.trim(),
      format: format(),
      rounds: (format() === "swiss" && inputs.rounds.valueAsNumber) || undefined,
      clock: Number(inputs.clock.value),
      wait: Number(inputs.wait.value),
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
