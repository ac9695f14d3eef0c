import { h } from "../ui/dom.js";
import { nameElement, seatToken } from "../ui/parts.js";

/**
 * @param {string[]} names
 * @param {string[]} headings
 * @param {(string | number)[][]} rows One for each seat.
 */
export function seatTable(names, headings, rows) {
  const head = ["Seat", ...headings].map((text) => h("th", { scope: "col" }, text));
  const body = rows.map((cells, seat) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("span", { class: "row" }, seatToken(seat), nameElement(names[seat], names)),
      ),
      ...cells.map((cell) => h("td", {}, String(cell))),
    ),
  );
  return h(
    "table",
    { class: "figures" },
    h("thead", {}, h("tr", {}, ...head)),
    h("tbody", {}, ...body),
  );
}
