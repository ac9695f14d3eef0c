/** @import { Frame } from "../game/frames.js" */
/** @import { Step } from "../piles/steps.js" */
/** @import { Pairing } from "./shapes.js" */
import { FACE_DOWN } from "../game/cards.js";
import { isAbsent } from "../game/frames.js";
import { listed } from "../game/words.js";
import { cardElement } from "../table/card.js";
import { h } from "../ui/dom.js";
import { nameElement } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";
import { pointsText } from "./words.js";

/**
 * One pairing as a small table: each side's name, last card and score.
 * @param {Pairing} pairing
 * @param {Frame | undefined} frame The present of its game, if that is being followed.
 * @param {number} turns Or 0, where that is not known beforehand.
 */
export function boardContents(pairing, frame, turns) {
  const { names, points, scores, status } = pairing;
  const open = !resultsHidden();
  const running = status === "playing" || status === "waiting";
  const sides = names.map((name, side) => {
    const seat = frame?.seats.findIndex((player) => player.name === name) ?? -1;
    const player = running && frame?.started ? frame.seats[seat] : undefined;
    const card = frame && player && open ? lastCard(frame, seat) : undefined;
    const score = open ? (scores?.[side] ?? player?.score) : undefined;
    const face = card ?? (player && FACE_DOWN);
    const best = card && frame?.outcome?.winner === seat;
    return h(
      "span",
      { class: `side-of ${open && points?.[side] === names.length - 1 ? "won" : ""}` },
      open && points
        ? h("span", { class: "slot point" }, pointsText(points[side]))
        : h("span", { class: best ? "slot best" : "slot" }, face && cardElement(face, true)),
      nameElement(name, names),
      player && isAbsent(player) && h("span", { class: "note" }, "absent"),
      h("b", {}, String(score ?? "")),
    );
  });
  const progress =
    status === "playing" &&
    turns > 0 &&
    frame &&
    h("progress", { max: turns, value: frame.turn, "aria-hidden": "true" });
  return [...sides, h("span", { class: "note" }, noteOf(pairing, frame, turns)), progress];
}

/**
 * @param {Frame | Step} frame
 * @param {number} seat
 */
function lastCard(frame, seat) {
  if (!("piles" in frame)) return frame.outcome?.plays[seat]?.card;
  const piles = [frame.swept?.source ?? [], [...frame.piles.values()]].flat();
  const open = piles.flatMap(({ seenBy, cards }) => (seenBy === "everyone" ? cards : []));
  return open.findLast(({ by }) => by === seat)?.card;
}

/**
 * @param {Pairing} pairing
 * @param {Frame | undefined} frame
 * @param {number} turns
 */
function noteOf({ names, status, forfeits, points, scores, reason }, frame, turns) {
  if (status === "aborted") return "Not played";
  if (status === "playing")
    return frame && turns ? `Turn ${Math.min(frame.turn + 1, turns)} of ${turns}` : "Playing";
  if (status === "waiting") {
    const missing = names.filter((name) => frame?.seats.every((player) => player.name !== name));
    return missing.length > 0 ? `Waiting for ${listed(missing)}` : "Starting";
  }
  if (resultsHidden()) return "Finished";
  if (forfeits.length > 0) return `${listed(forfeits)} forfeited`;
  if (scores && reason) return reason;
  // Release 0.2.0 gave no reason for a resignation.
  const upset =
    turns > 0 &&
    names.length === 2 &&
    points &&
    scores &&
    Math.sign(points[0] - points[1]) !== Math.sign(scores[0] - scores[1]);
  return upset ? "Finished by resignation" : "Finished";
}
