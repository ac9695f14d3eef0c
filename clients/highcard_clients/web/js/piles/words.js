// What happened at a step, in words that fit any game.

/** @import { GameEvent } from "../types.js" */
/** @import { Eyes, Pile, Step, Transfer } from "./steps.js" */
import { cardName, FACE_DOWN, isCard } from "../game/cards.js";
import { counted, isolated, nameOf, resultText, signed } from "../game/words.js";
import { sees } from "./steps.js";

/** @typedef {(string | {card: string})[]} Sentence Its cards are drawn, or else spoken. */

const CARDS_NAMED = 7;

/** @param {string} choice */
export const choiceName = (choice) => (isCard(choice) ? cardName(choice) : choice);

/** @param {Sentence[]} sentences */
export const spoken = (sentences) =>
  sentences
    .map((parts) => parts.map((part) => (typeof part === "string" ? part : cardName(part.card))))
    .map((words) => words.join(" ").replace(/(?<![.!?])$/, "."))
    .join(" ");

/**
 * @param {Step} step
 * @param {Pile} pile
 */
export const pileName = (step, { seat, name }) =>
  seat === undefined ? `the ${name}` : `${nameOf(step, seat)}'s ${name}`;

/**
 * @param {Step} step
 * @param {Eyes} eyes
 * @returns {Sentence[]}
 */
export function told(step, eyes) {
  const { move, transfers, remarks } = step;
  const said = transfers.length > 0 ? transfersTold(step, eyes) : [];
  const tells = remarks.flatMap((remark) => remarkTold(step, remark, eyes));
  if (
    move &&
    said.length === 0 &&
    !remarks.some((one) => "seat" in one && one.seat === move.seat)
  ) {
    const choice = (eyes === "all" || eyes === move.seat) && move.choice;
    const what = choice && choice.map((word) => (isCard(word) ? { card: word } : isolated(word)));
    said.push([nameOf(step, move.seat), ...(what ? ["chooses", ...what] : ["has chosen"])]);
  }
  const rest = [lateness(step), resultText(step)].filter(Boolean).map((text) => [text]);
  const all = [...said, ...tells, ...rest];
  return all.length > 0 || !step.started ? all : [["The game starts"]];
}

/**
 * What the felt says: only that which the cards and notes do not show.
 * @param {Step} step
 * @param {Step} [before]
 * @returns {Sentence[]}
 */
export function caption(step, before) {
  const news = step.remarks.filter(
    ({ type }) => type === "announced" || type === "player_resigned",
  );
  const lines = news.flatMap((remark) => remarkTold(step, remark, "public"));
  if (lateness(step)) lines.push([lateness(step)]);
  // What was said of a trick stays while its cards are cleared.
  const clears = step.swept !== null && step.transfers.includes(step.swept);
  return lines.length === 0 && clears && before ? caption(before) : lines;
}

/** @type {(text: string) => Sentence} A ruleset names a card by its code. */
const withCards = (text) =>
  text
    .split(/\b((?:[2-9AJQK]|10)[CDHS])\b/)
    .flatMap(
      (part, i) =>
        /** @type {Sentence} */ (
          i % 2 ? [{ card: part }] : part.trim() ? [isolated(part.trim())] : []
        ),
    );

/** @param {Step} step */
function lateness(step) {
  const { move, seats } = step;
  const late = move?.by === "clock" && !seats[move.seat].resigned;
  return late ? `The clock moved for ${nameOf(step, move.seat)}` : "";
}

/**
 * @param {Step} step
 * @param {Eyes} eyes
 * @returns {Sentence[]}
 */
function transfersTold(step, eyes) {
  const { transfers, move } = step;
  const [{ source, target }] = transfers;
  if (transfers.length > 1 && source.seat === undefined && source.seenBy === "nobody") {
    return [["The cards are dealt"]];
  }
  if (transfers.length > 1 && target.seat === undefined && target.look === "stack" && !move) {
    return [[`The cards go to ${pileName(step, target)}`]];
  }
  return transfers.map((moved) => transferTold(step, moved, eyes));
}

/**
 * @param {Step} step
 * @param {Transfer} moved
 * @param {Eyes} eyes
 * @returns {Sentence}
 */
function transferTold(step, { source, target, cards }, eyes) {
  const what = named(cards, sees(source, eyes) || sees(target, eyes));
  const [from, to] = [source.seat, target.seat];
  if (from === undefined) {
    if (to === undefined) return [...what, "to", pileName(step, target)];
    return [nameOf(step, to), source.seenBy === "nobody" ? "draws" : "takes", ...what];
  }
  const who = nameOf(step, from);
  if (to !== undefined && to !== from) return [who, "passes", ...what, "to", nameOf(step, to)];
  if (to === undefined && target.seenBy === "everyone") return [who, "plays", ...what];
  return [who, "moves", ...what, "to", pileName(step, target)];
}

/** @type {(cards: string[], seen: boolean) => Sentence} */
const named = (cards, seen) =>
  seen && cards.length <= CARDS_NAMED && !cards.includes(FACE_DOWN)
    ? cards.map((card) => ({ card }))
    : [counted(cards.length, "card")];

/**
 * @param {Step} step
 * @param {GameEvent} remark
 * @param {Eyes} eyes
 * @returns {Sentence[]}
 */
function remarkTold(step, remark, eyes) {
  const who = "seat" in remark && remark.seat !== undefined ? nameOf(step, remark.seat) : "";
  switch (remark.type) {
    case "announced":
      return [[...(who ? [who] : []), ...withCards(remark.text)]];
    case "player_resigned":
      return [[`${who} resigned`]];
    case "note_set": {
      const { name, value } = remark;
      if (value === undefined) return [];
      return [[who ? `${who}: ${isolated(name)}` : `${isolated(name)}:`, isolated(value)]];
    }
    case "scores_changed": {
      const points = step.seats.map(
        (_, i) => `${nameOf(step, i)} ${signed(remark.points[i] ?? 0)}`,
      );
      return [[`Scores: ${points.join(", ")}`]];
    }
    case "cards_shown": {
      const pile = step.piles.get(remark.pile);
      const seen = remark.to === undefined || remark.to === eyes || eyes === "all";
      const cards = remark.cards ?? Array(remark.count).fill(FACE_DOWN);
      return pile ? [[`Shown from ${pileName(step, pile)}:`, ...named(cards, seen)]] : [];
    }
  }
  return [];
}
