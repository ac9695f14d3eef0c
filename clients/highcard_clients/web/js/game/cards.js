/** Stands for a card that the viewer may not see. */
export const FACE_DOWN = "?";

/** @type {Record<string, string>} */
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const FACE_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };

/** @param {string} card */
export const faceOf = (card) => card.slice(0, -1);

/** @param {string} card */
export const suitOf = (card) => card.slice(-1);

/** @param {string} card */
export const pointsOf = (card) => (faceOf(card) === "A" ? 15 : Number(faceOf(card)) || 10);

/** @param {string} card */
export function cardName(card) {
  if (card === FACE_DOWN) return "face-down card";
  return `${FACE_NAMES[faceOf(card)] ?? faceOf(card)} of ${SUIT_NAMES[suitOf(card)]}`;
}
