/** @import { RatingAt } from "./shapes.js" */
import { svg } from "../ui/dom.js";

const [WIDTH, HEIGHT] = [440, 190];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, 432, 8, 168];

/**
 * The rating after each rated game, inside the band where the player's strength likely lies.
 * @param {RatingAt[]} history At least two.
 */
export function ratingChart(history) {
  const bounds = history.flatMap(({ interval }) => interval);
  const floor = Math.floor(Math.min(...bounds) / 100) * 100;
  const ceiling = Math.ceil(Math.max(...bounds) / 100) * 100;
  const last = history.length - 1;
  const x = (/** @type {number} */ index) => LEFT + ((RIGHT - LEFT) * index) / last;
  const y = (/** @type {number} */ rating) =>
    BOTTOM - ((BOTTOM - TOP) * (rating - floor)) / (ceiling - floor);
  const points = (/** @type {(point: RatingAt) => number} */ value) =>
    history.map((point, index) => `${x(index)},${y(value(point))}`);
  const band = [
    ...points(({ interval }) => interval[1]),
    ...points(({ interval }) => interval[0]).reverse(),
  ];
  const day = (/** @type {number} */ index) =>
    new Date(history[index].at).toLocaleDateString(undefined, { dateStyle: "medium" });
  const label = `Rating from ${history[0].rating} to ${history[last].rating}`;
  return svg(
    "svg",
    { class: "rating-chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("polygon", { points: band.join(" ") }),
    ...[floor, (floor + ceiling) / 2, ceiling].flatMap((rating) => [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y(rating), y2: y(rating) }),
      svg("text", { x: LEFT - 5, y: y(rating) + 3, "text-anchor": "end" }, String(rating)),
    ]),
    svg("polyline", { points: points(({ rating }) => rating).join(" ") }),
    svg("circle", { cx: x(last), cy: y(history[last].rating), r: 3.5 }),
    svg("text", { x: LEFT, y: HEIGHT - 5 }, day(0)),
    svg("text", { x: RIGHT, y: HEIGHT - 5, "text-anchor": "end" }, day(last)),
  );
}
