/** @import { Frame } from "../game/frames.js" */
/** @import { Review } from "../types.js" */
import { byStanding, isAbsent } from "../game/frames.js";
import { counted, nameOf } from "../game/words.js";
import { fill, h, refill, set, svg } from "../ui/dom.js";
import { badge, clockMark, nameElement, seatToken } from "../ui/parts.js";

const [WIDTH, HEIGHT] = [320, 132];
const [LEFT, RIGHT, TOP, BOTTOM] = [30, 310, 8, 114];
// With more seats than this, a second line for each would hide them all.
const SEATS_COMPARED = 3;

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
  const legend = h("p", { class: "hint legend" });
  const element = h("section", { class: "panel" }, h("h2", {}, "Score"), chart, legend, standings);

  /**
   * @param {Frame[]} frames Those that may be shown; even the scale comes from these alone.
   * @param {Frame} present
   * @param {{review: Review | null, real: Frame[] | null, focus: number | null}} beside What to
   *   draw in dashes: the expected final scores, or the real game beside a what-if.
   */
  function render(frames, present, { review, real, focus }) {
    const scoresOf = (/** @type {Frame[]} */ line) =>
      line
        .filter((frame, step) => step === frame.turn)
        .map(({ seats }) => seats.map(({ score }) => score));
    const rows = scoresOf(frames);
    const dashed = review?.expected ?? (real ? scoresOf(real) : []);
    const best = Math.max(1, ...rows.flat(), ...dashed.flat());
    const ceiling = Math.ceil(best / 50) * 50;
    const y = (/** @type {number} */ score) => BOTTOM - ((BOTTOM - TOP) * score) / ceiling;
    /** @type {(line: number[][], seat: number, style?: string) => SVGElement} */
    const trace = (line, seat, style) => {
      const points = line.map((scores, turn) => `${x(turn)},${y(scores[seat])}`).join(" ");
      return svg("polyline", { "data-seat": seat, class: style, points });
    };
    const seats = [...present.seats.keys()];
    const final = rows[rows.length - 1];
    const few = seats.length <= SEATS_COMPARED;
    const compared =
      dashed.length === 0 ? [] : few ? seats : [focus ?? final.indexOf(Math.max(...final))];
    const late = frames.flatMap(
      ({ turn, outcome }) => outcome?.late.map((seat) => ({ turn, seat })) ?? [],
    );
    const swings = review?.swings ?? [];
    refill(legend, [Boolean(review), compared, late.length > 0], () => [
      compared.length > 0 &&
        h("span", { class: "dashes" }, review ? "expected final score" : "the real game"),
      swings.length > 0 && h("span", { class: "swing" }, "big swing (S)"),
      late.length > 0 && h("span", { class: "timeout" }, "the clock played"),
    ]);
    refill(plot, [rows, best, compared, swings], () => [
      ...swings.map(({ turn }) =>
        svg("rect", {
          class: "swing",
          x: x(turn - 1),
          y: TOP,
          width: x(1) - x(0),
          height: BOTTOM - TOP,
        }),
      ),
      ...[0, ceiling / 2, ceiling].flatMap((score) => [
        svg("line", { x1: LEFT, x2: RIGHT, y1: y(score), y2: y(score) }),
        svg("text", { x: LEFT - 5, y: y(score) + 3, "text-anchor": "end" }, String(score)),
      ]),
      ...[0, Math.round(turns / 2), turns].map((turn) =>
        svg("text", { x: x(turn), y: HEIGHT - 4, "text-anchor": "middle" }, String(turn)),
      ),
      ...compared.map((seat) => trace(dashed, seat, "dashes")),
      ...seats.map((seat) => trace(rows, seat)),
      ...late.map(({ turn, seat }) =>
        svg("circle", {
          class: "timeout",
          "data-seat": seat,
          cx: x(turn),
          cy: y(rows[turn][seat]),
          r: 2.2,
        }),
      ),
    ]);
    const scores = present.seats.map(({ score }, seat) => ({ score, seat }));
    const dots = scores.map(({ score, seat }) =>
      svg("circle", { "data-seat": seat, cx: x(present.turn), cy: y(score), r: 3.5 }),
    );
    fill(cursor, svg("line", { class: "cursor", ...rule(present.turn) }), ...dots);
    fill(standings, ...standingRows(present));
  }

  return { element, render };
}

/** @param {Frame} frame */
function standingRows(frame) {
  const names = frame.seats.map((_, seat) => nameOf(frame, seat));
  return frame.seats
    .map((player, seat) => ({ ...player, seat }))
    .sort(byStanding)
    .map((player) =>
      h(
        "li",
        { class: (player.resigned || isAbsent(player)) && "marked" },
        seatToken(player.seat),
        nameElement(names[player.seat], names),
        player.timeouts > 0 && clockMark(`The clock played ${counted(player.timeouts, "turn")}`),
        isAbsent(player) && badge("absent", "warn"),
        player.resigned && badge("resigned", "warn"),
        h("b", {}, String(player.score)),
      ),
    );
}
