/** @import { Frame } from "../game/frames.js" */
/** @import { Feed } from "../net/feed.js" */
import { fill, h, set } from "../ui/dom.js";
import { createCentre } from "./centre.js";
import { showDeal, showTurn } from "./motion.js";
import { createSeat } from "./seat.js";

/**
 * @typedef {object} Scene
 * @property {Frame} frame
 * @property {number} step The frame's place in the game.
 * @property {number | null} viewpoint The seat whose cards show, or null for all that we know.
 * @property {boolean} live Whether the frame is the present.
 * @property {Feed["presence"]} presence
 * @property {number | null} ownSeat
 * @property {boolean} yourMove
 * @property {number | null} sentSlot
 * @property {string[]} verified The names that their players have proved to hold.
 * @property {number} motionMs
 */

// For each size of table, how many seats are at each end and along the far side.
// The others are along the near side.
/** @type {Record<number, [number, number]>} */
const LAYOUTS = {
  2: [0, 1],
  3: [0, 2],
  4: [1, 1],
  5: [1, 2],
  6: [1, 3],
  7: [1, 4],
  8: [1, 3],
  9: [1, 4],
  10: [1, 5],
};

/**
 * The felt, with the seats around it.
 * @param {(slot: number) => void} onPlay
 * @param {HTMLElement[]} aids Buttons for its corners.
 * @param {AbortSignal} signal
 */
export function createTable(onPlay, aids, signal) {
  const felt = h("div", { class: "felt" });
  const element = h("section", { class: "table", "aria-label": "Table" }, felt, ...aids);
  /** @type {ReturnType<typeof createSeat>[]} */
  let seats = [];
  let centre = createCentre(0);
  /** @type {Scene | null} */
  let shown = null;
  let layout = new AbortController();

  /** @param {Scene} scene */
  function layOut(scene) {
    const count = scene.frame.seats.length;
    const nearest = nearestSeat(scene);
    layout.abort();
    layout = new AbortController();
    const replaced = AbortSignal.any([signal, layout.signal]);
    seats = scene.frame.seats.map((_, i) =>
      createSeat(i, i === scene.ownSeat ? onPlay : null, replaced),
    );
    centre = createCentre(count);
    seats[nearest].element.classList.add("nearest");
    const [ends, far] = LAYOUTS[count] ?? [0, 0];
    const near = count - far - 2 * ends;
    // Clockwise from the right-hand end of the near side, which has the viewer in its middle.
    const first = nearest - Math.floor(near / 2) + count;
    const ring = seats.map((_, i) => seats[(first + i) % count].element);
    const side = (/** @type {string} */ name, /** @type {number} */ size) =>
      h("div", { class: `side ${name}` }, ...ring.splice(0, size));
    const sides = [side("near", near), side("left", ends), side("far", far), side("right", ends)];
    fill(felt, ...sides, centre.element);
    set(felt, { "data-size": count <= 3 ? "small" : count <= 6 ? "medium" : "large" });
    set(felt, { "data-seats": count });
  }

  /** @param {Scene} scene */
  function render(scene) {
    const before = shown;
    shown = scene;
    const moved = !before || nearestSeat(before) !== nearestSeat(scene);
    if (moved || before.ownSeat !== scene.ownSeat) layOut(scene);
    felt.classList.toggle("imagined", Boolean(scene.frame.imagined));
    felt.classList.toggle("seated", scene.ownSeat !== null && scene.live);
    for (const seat of seats) seat.render(scene);
    centre.render(scene.frame);
    if (scene.step === 0 && scene.frame.started && !before?.frame.started) {
      showDeal(seats, centre, scene.motionMs);
    } else if (before && (scene.live ? scene.step > before.step : scene.step === before.step + 1)) {
      showTurn(seats, centre, scene.frame, scene.motionMs);
    }
  }

  return { element, render };
}

/** @param {Scene} scene */
const nearestSeat = ({ viewpoint, ownSeat }) => viewpoint ?? ownSeat ?? 0;
