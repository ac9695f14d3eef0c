// Piles and notes, drawn from a ruleset's hints.

/** @import { NoteSet } from "../types.js" */
/** @import { Eyes, Pile, Placed, Step } from "./steps.js" */
/** @import { Sentence } from "./words.js" */
import { FACE_DOWN, faceOf, isCard, suitNamed, suitOf } from "../game/cards.js";
import { counted, nameOf, sentence } from "../game/words.js";
import { cardChip, cardElement } from "../table/card.js";
import { h } from "../ui/dom.js";
import { icon, openDialog, seatToken } from "../ui/parts.js";
import { sees } from "./steps.js";
import { pileName } from "./words.js";

const BACKS_DRAWN = 13;
const FACES = "2 3 4 5 6 7 8 9 10 J Q K A".split(" ");

/** @param {string} card Suits of one colour are kept apart. */
const placeInHand = (card) =>
  suitOf(card) ? "CDSH".indexOf(suitOf(card)) * 13 + FACES.indexOf(faceOf(card)) : 52;

/**
 * A pile as these eyes see it, with a hand in order.
 * @param {Pile} pile
 * @param {Eyes} eyes
 * @returns {Placed[]}
 */
export function facesOf(pile, eyes) {
  const shown = pile.shown.filter(({ to }) => to === undefined || to === eyes || eyes === "all");
  const codes = [...new Set(shown.map(({ card }) => card))];
  const copies = (/** @type {string} */ code) => shown.filter(({ card }) => card === code);
  // What was shown twice is still one card, unless the pile was shown whole.
  const open =
    shown.length === pile.cards.length ? codes.flatMap(copies) : codes.map((card) => ({ card }));
  const hidden = pile.cards.slice(open.length).map(({ by }) => ({ card: FACE_DOWN, by }));
  const cards = sees(pile, eyes) ? pile.cards : [...hidden, ...open];
  if (pile.look !== "hand") return cards;
  return cards.toSorted((a, b) => placeInHand(a.card) - placeInHand(b.card));
}

/** @param {Placed} placed */
export const slotOf = ({ card }) =>
  h("span", { class: "slot", "data-card": card }, cardElement(card));

/**
 * A card with the number of the seat that played it.
 * @param {Step} step
 * @param {Placed} placed
 */
export function playOf(step, placed) {
  const { by } = placed;
  if (by === undefined) return slotOf(placed);
  const who = h("span", { class: "unseen" }, nameOf(step, by));
  return h("span", { class: "play" }, who, slotOf(placed), seatToken(by));
}

/**
 * @param {Step} step
 * @param {Pile} pile
 * @param {Eyes} eyes
 */
export function pileElement(step, pile, eyes) {
  const faces = facesOf(pile, eyes);
  const { length } = faces;
  const name = sentence(pileName(step, pile));
  const blind = faces.every(({ card }) => card === FACE_DOWN);
  const stacked = pile.look === "stack";
  const drawn = faces.slice(stacked ? -2 : blind && pile.look === "hand" ? -BACKS_DRAWN : 0);
  const cards = h(
    "span",
    { class: "cards", "aria-hidden": (blind || stacked) && "true" },
    ...drawn.map((placed) => (stacked ? slotOf(placed) : playOf(step, placed))),
    length === 0 && h("span", { class: "slot" }),
  );
  const count = (stacked || blind) && length > 0 && h("b", { class: "count" }, String(length));
  const label = h("span", { class: "label" }, sentence(pile.name.replaceAll("_", " ")), " ", count);
  const attributes = {
    class: `pile${blind ? " blind" : ""}${length ? "" : " bare"}`,
    "data-pile": pile.id,
    "data-look": pile.look,
    "aria-label": `${name}: ${counted(length, "card")}`,
    title: name,
  };
  if (!stacked || blind) return h("div", { ...attributes, role: "group" }, cards, label);
  const browse = () =>
    openDialog(name, h("div", { class: "laid-out" }, ...faces.toReversed().map(slotOf)));
  const top = `${attributes["aria-label"]}, ${cards.lastElementChild?.firstElementChild?.ariaLabel} on top`;
  return h("button", { ...attributes, "aria-label": top, onclick: browse }, cards, label);
}

/**
 * A ruleset's word, with its picture if it is a suit or a card.
 * @param {string} word
 */
export function wordParts(word) {
  const suit = suitNamed(word);
  if (isCard(word)) return [cardChip(word)];
  return [suit && h("span", { "data-suit": suit }, icon(`suit-${suit}`)), h("bdi", {}, word)];
}

/** @param {Sentence} parts */
export const sentenceElement = (parts) =>
  h(
    "span",
    {},
    ...parts
      .flatMap((part) => [" ", typeof part === "string" ? part : cardChip(part.card)])
      .slice(1),
  );

/** @param {NoteSet} note */
export const noteElement = ({ name, value = "" }) =>
  h("span", { class: "fact" }, h("bdi", {}, name), " ", h("b", {}, ...wordParts(value)));
