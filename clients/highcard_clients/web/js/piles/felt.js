/** @import { Company } from "../table/plate.js" */
/** @import { createChooser } from "./chooser.js" */
/** @import { Eyes, Pile, Step } from "./steps.js" */
/** @import { Asked } from "../types.js" */
/** @import { Sentence } from "./words.js" */
import { resultText, signed, waitingText } from "../game/words.js";
import { createPlate } from "../table/plate.js";
import { fill, h, refill, set } from "../ui/dom.js";
import { drawWithFlights } from "./flights.js";
import { facesOf, noteElement, pileElement, playOf, sentenceElement } from "./pile.js";
import { standings } from "./scores.js";
import { isPlayedTo } from "./steps.js";
import { pileName } from "./words.js";

/**
 * @typedef {Company & {
 *   frame: Step, eyes: Eyes, nearest: number, prompt: Asked | null, sent: string[],
 *   status: string, caption: Sentence[], motionMs: number
 * }} Scene
 */

// With more seats than this, played cards lie in a row rather than each before its player.
const SEATS_IN_A_RING = 4;

/**
 * The felt of any game: the seats around it, their piles, and the shared ones in the middle.
 * @param {ReturnType<typeof createChooser>} chooser
 * @param {HTMLElement[]} aids
 * @param {AbortSignal} signal
 */
export function createFelt(chooser, aids, signal) {
  const felt = h("div", { class: "felt piles" });
  const element = h("section", { class: "table", "aria-label": "Table" }, felt);
  const [shared, played, facts] = ["shared", "played", "facts"].map((name) =>
    h("div", { class: name }),
  );
  const caption = h("p", { class: "caption" });
  const middle = h("div", { class: "middle" }, shared, played, facts, caption);
  /** @type {ReturnType<typeof createSeat>[]} */
  let seats = [];
  let nearest = -1;
  let layout = new AbortController();

  /** @param {Scene} scene */
  function layOut(scene) {
    const count = scene.frame.seats.length;
    nearest = scene.nearest;
    layout.abort();
    layout = new AbortController();
    const replaced = AbortSignal.any([signal, layout.signal]);
    seats = scene.frame.seats.map((_, seat) => createSeat(seat, replaced));
    const [own, ...others] = seats.map((_, i) => seats[(nearest + i) % count].element);
    own.classList.add("nearest");
    own.prepend(chooser.element);
    own.append(h("div", { class: "aids" }, ...aids));
    const ends = count >= 8 ? 2 : Number(count >= 3);
    const side = (/** @type {string} */ name, /** @type {number} */ size) =>
      h("div", { class: `side ${name}` }, ...others.splice(0, size));
    fill(
      felt,
      side("left", ends),
      side("far", count - 1 - 2 * ends),
      side("right", ends),
      middle,
      own,
    );
    set(felt, { "data-size": count <= SEATS_IN_A_RING ? "medium" : "large" });
  }

  /** @param {Scene} scene */
  function drawMiddle({ frame, eyes, caption: words }) {
    const piles = [...frame.piles.values()].filter(({ seat }) => seat === undefined);
    const trick = piles.find(isPlayedTo);
    const awaits = (/** @type {Pile} */ pile) => pile.look === "spread" && pile.cards.length === 0;
    const rest = piles.filter((pile) => pile !== trick && !awaits(pile));
    const over = frame.ending?.type === "game_finished";
    middle.classList.toggle("played-to", Boolean(trick) || piles.some(awaits) || over);
    // A trick is what a player looks at, so it takes the centre from the other piles.
    middle.classList.toggle("around", frame.tricks || over);
    middle.classList.toggle("over", over);
    refill(shared, [rest, eyes], () => rest.map((pile) => pileElement(frame, pile, eyes)));
    set(played, {
      "data-pile": trick?.id,
      role: trick && "group",
      "aria-label": trick && pileName(frame, trick),
    });
    refill(played, [trick, eyes, nearest, over], () =>
      over ? [standings(frame)] : trick ? plays(frame, trick, eyes, nearest) : [],
    );
    const notes = frame.notes.filter(({ seat }) => seat === undefined);
    refill(facts, notes, () => notes.map(noteElement));
    const state = resultText(frame) || (frame.started ? "" : waitingText(frame));
    refill(caption, [state, words], () => (state ? [state] : words.map(sentenceElement)));
    caption.classList.toggle("result", Boolean(frame.ending));
  }

  /** @param {Scene} scene */
  function render(scene) {
    const { frame, eyes } = scene;
    if (scene.nearest !== nearest) layOut(scene);
    const piles = [...frame.piles.values()];
    const hand = piles.find(({ seat, look }) => seat === nearest && look === "hand");
    drawWithFlights(felt, { step: frame, eyes, ms: scene.motionMs }, () => {
      seats.forEach((seat, i) =>
        seat.render(
          scene,
          piles.filter((pile) => pile.seat === i && pile !== hand),
        ),
      );
      drawMiddle(scene);
      chooser.render({
        ...scene,
        pile: hand?.id,
        hand: hand ? facesOf(hand, eyes).map(({ card }) => card) : [],
        fresh: hand?.fresh ?? [],
      });
    });
    felt.classList.toggle("idle", !frame.started || Boolean(frame.ending));
  }

  return { element, middle, render };
}

/**
 * @param {number} seat
 * @param {AbortSignal} signal
 */
function createSeat(seat, signal) {
  const plate = createPlate(seat, signal);
  const belongings = h("div", { class: "belongings" });
  const gained = h("span", { class: "gained", "aria-hidden": "true" });
  plate.score.after(gained);
  plate.element.append(belongings);

  /**
   * @param {Scene} scene
   * @param {Pile[]} piles
   */
  function render(scene, piles) {
    const { frame, eyes } = scene;
    plate.render(scene);
    plate.element.classList.toggle("asked", Boolean(frame.prompts[seat]));
    const notes = frame.notes.filter((note) => note.seat === seat);
    refill(belongings, [piles, notes, eyes], () => [
      ...piles.map((pile) => pileElement(frame, pile, eyes)),
      notes.length > 0 && h("span", { class: "facts" }, ...notes.map(noteElement)),
    ]);
    const rows = frame.remarks.filter((remark) => remark.type === "scores_changed");
    const points = rows.reduce((sum, row) => sum + (row.points[seat] ?? 0), 0);
    gained.textContent = points ? signed(points) : "";
  }

  return { element: plate.element, render };
}

/**
 * The cards that seats have played, each on its player's side where that can be told.
 * @param {Step} step
 * @param {Pile} pile
 * @param {Eyes} eyes
 * @param {number} nearest
 */
function plays(step, pile, eyes, nearest) {
  const faces = facesOf(pile, eyes);
  const count = step.seats.length;
  const players = new Set(faces.flatMap(({ by }) => by ?? []));
  const inRing = step.tricks && count <= SEATS_IN_A_RING && players.size === faces.length;
  return faces.map((placed) => {
    const play = playOf(step, placed);
    play.classList.toggle("ringed", inRing);
    play.style.setProperty("--angle", `${((placed.by ?? 0) - nearest) / count}turn`);
    return play;
  });
}
