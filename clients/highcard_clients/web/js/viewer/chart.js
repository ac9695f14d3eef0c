/** @import { Frame } from "../game/frames.js" */
import { nameOf } from "../game/words.js";
import { fill, h, refill, set, svg } from "../ui/dom.js";
import { seatToken } from "../ui/parts.js";

const [WIDTH, HEIGHT] = [320, 132];
const [LEFT, RIGHT, TOP, BOTTOM] = [30, 310, 8, 114];

/**
 * Every seat's score over the turns, and the standings at the present one.
 * @param {number} turns
 * @param {(turn: number) => void} onPick
 */
export function createChart(turns, onPick) {
  const x = (/** @type {number} */ turn) => LEFT + ((RIGHT - LEFT) * turn) / turns;
  /** @type {(pointer: MouseEvent) => number} */
  const turnAt = ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    const share = (((clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    return Math.round(Math.max(0, Math.min(share, 1)) * turns);
  };
  const rule = (/** @type {number} */ turn) => ({ x1: x(turn), x2: x(turn), y1: TOP, y2: BOTTOM });
  const [plot, cursor, hover] = [svg("g"), svg("g"), svg("line", { class: "hover" })];
  const chart = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Chart of the scores by turn",
      onclick: (click) => onPick(turnAt(click)),
      onpointermove: (pointer) => set(hover, rule(turnAt(pointer))),
    },
    plot,
    hover,
    cursor,
  );
  const standings = h("ol", { class: "standings", "aria-label": "Standings" });
  const element = h("section", { class: "panel" }, h("h2", {}, "Score"), chart, standings);

  /**
   * @param {Frame[]} frames Those that may be shown; even the scale comes from these alone.
   * @param {Frame} present
   */
  function render(frames, present) {
    const best = Math.max(1, ...frames.flatMap(({ seats }) => seats.map(({ score }) => score)));
    const ceiling = Math.ceil(best / 50) * 50;
    const y = (/** @type {number} */ score) => BOTTOM - ((BOTTOM - TOP) * score) / ceiling;
    const line = (/** @type {number} */ seat) => {
      const points = frames.map(({ turn, seats }) => `${x(turn)},${y(seats[seat].score)}`);
      return svg("polyline", { "data-seat": seat, points: points.join(" ") });
    };
    refill(plot, [frames.length, best], () => [
      ...[0, ceiling / 2, ceiling].flatMap((score) => [
        svg("line", { x1: LEFT, x2: RIGHT, y1: y(score), y2: y(score) }),
        svg("text", { x: LEFT - 5, y: y(score) + 3, "text-anchor": "end" }, String(score)),
      ]),
      ...[0, Math.round(turns / 2), turns].map((turn) =>
        svg("text", { x: x(turn), y: HEIGHT - 4, "text-anchor": "middle" }, String(turn)),
      ),
      ...present.seats.map((_, seat) => line(seat)),
    ]);
    const scores = present.seats.map(({ score }, seat) => ({ score, seat }));
    const dots = scores.map(({ score, seat }) =>
      svg("circle", { "data-seat": seat, cx: x(present.turn), cy: y(score), r: 3.5 }),
    );
    fill(cursor, svg("line", { class: "cursor", ...rule(present.turn) }), ...dots);
    const rows = scores
      .sort((a, b) => b.score - a.score)
      .map(({ score, seat }) => {
        const name = h("span", { class: "name" }, nameOf(present, seat));
        return h("li", {}, seatToken(seat), name, h("b", {}, String(score)));
      });
    fill(standings, ...rows);
  }

  return { element, render };
}
