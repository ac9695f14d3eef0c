/** Stands for a card that the viewer may not see. */
export const FACE_DOWN = "?";
export const JOKER = "JK";

/** @type {Record<string, string>} */
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const FACE_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };

/** @param {string} card */
export const faceOf = (card) => card.slice(0, -1);

/** @param {string} word */
export const isCard = (word) => /^(([2-9AJQK]|10)[CDHS]|JK)$/.test(word);

/** @param {string} word The initial of the suit that it names, if any. */
export const suitNamed = (word) =>
  Object.keys(SUIT_NAMES).find((suit) => SUIT_NAMES[suit] === word.toLowerCase());

/** @param {string} card A joker has none. */
export const suitOf = (card) => (card === JOKER ? "" : card.slice(-1));

/** @param {string} card */
export const pointsOf = (card) => (faceOf(card) === "A" ? 15 : Number(faceOf(card)) || 10);

/** @param {string} card */
export function cardName(card) {
  if (card === FACE_DOWN) return "face-down card";
  if (card === JOKER) return "joker";
  return `${FACE_NAMES[faceOf(card)] ?? faceOf(card)} of ${SUIT_NAMES[suitOf(card)]}`;
}
