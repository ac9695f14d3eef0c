/** @import { Step } from "./steps.js" */
import { nameOf } from "../game/words.js";
import { h } from "../ui/dom.js";
import { nameElement, seatToken } from "../ui/parts.js";

/** @param {Step} step */
const namesAt = (step) => step.seats.map((_, seat) => nameOf(step, seat));

/**
 * The points of each hand, and their totals.
 * @param {Step} step
 * @param {boolean} lowestWins
 */
export function scoreSheet(step, lowestWins) {
  const names = namesAt(step);
  /** @type {(label: string, numbers: (number | undefined)[]) => HTMLElement} */
  const row = (label, numbers) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      ...names.map((_, seat) =>
        h("td", { class: !numbers[seat] && "muted" }, String(numbers[seat] ?? 0)),
      ),
    );
  const heads = names.map((name, seat) =>
    h("th", { scope: "col" }, seatToken(seat), nameElement(name, names)),
  );
  const table = h(
    "table",
    {},
    h("caption", { class: "hint" }, `The ${lowestWins ? "lowest" : "highest"} score wins.`),
    h("thead", {}, h("tr", {}, h("td"), ...heads)),
    h("tbody", {}, ...step.sheet.map(({ points }, i) => row(String(i + 1), points))),
    h(
      "tfoot",
      {},
      row(
        "Total",
        step.seats.map(({ score }) => score),
      ),
    ),
  );
  return h(
    "div",
    { class: "sheet", tabindex: 0, role: "group", "aria-label": "Score sheet" },
    table,
  );
}

/** @param {Step} step The last of a finished game. */
export function standings(step) {
  const names = namesAt(step);
  const places = (step.ending?.type === "game_finished" && step.ending.places) || [];
  const rows = step.seats
    .map(({ score }, seat) => ({ score, seat, place: places[seat] }))
    .sort((a, b) => a.place - b.place)
    .map(({ score, seat, place }) =>
      h(
        "li",
        { class: place === 1 ? "row first" : "row" },
        h("span", {}, `${place}.`),
        seatToken(seat),
        nameElement(names[seat], names),
        h("b", {}, String(score)),
      ),
    );
  return h("ol", { class: "places", "aria-label": "Places" }, ...rows);
}
