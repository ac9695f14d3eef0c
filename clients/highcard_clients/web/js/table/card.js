// Cards are drawn, not typeset, so they look the same whatever fonts are installed.

import { cardName, FACE_DOWN, faceOf, JOKER, suitOf } from "../game/cards.js";
import { fill, h, svg } from "../ui/dom.js";
import { icon, sprite } from "../ui/parts.js";

// The rows of pips down each side of a card, and down its middle. A card is 100 by 140.
/** @type {Record<string, [number[], number[]]>} */
const PIPS = {
  2: [[], [36, 104]],
  3: [[], [36, 70, 104]],
  4: [[36, 104], []],
  5: [[36, 104], [70]],
  6: [[36, 70, 104], []],
  7: [[36, 70, 104], [53]],
  8: [
    [36, 70, 104],
    [53, 87],
  ],
  9: [[34, 58, 82, 106], [70]],
  10: [
    [34, 58, 82, 106],
    [46, 94],
  ],
};

/**
 * @param {string} card
 * @param {boolean} [alwaysSmall] Spares the detailed drawing, where there are hundreds of cards.
 */
export function cardElement(card, alwaysSmall = false) {
  const element = h("span", { class: "card", role: "img", "aria-label": cardName(card) });
  if (card === FACE_DOWN) {
    element.classList.add("back");
    return element;
  }
  if (card === JOKER) {
    const cap = svg("use", { href: sprite("joker"), x: 14, y: 48, width: 72, height: 72 });
    return fill(element, drawing("joker", lettering("JOKER", 50, 30), cap));
  }
  const [face, suit] = [faceOf(card), suitOf(card)];
  const corner = (/** @type {string | null} */ transform) =>
    svg("g", { transform }, lettering(face, 14, 23), pip(suit, 14, 34, 13));
  element.dataset.suit = suit;
  return fill(
    element,
    !alwaysSmall &&
      drawing("full", corner(null), corner("rotate(180 50 70)"), ...middle(face, suit)),
    drawing("plain", lettering(face, 50, 62), pip(suit, 50, 101, 54)),
  );
}

/**
 * A card in a line of text.
 * @param {string} card
 */
export function cardChip(card) {
  const attributes = { role: "img", "aria-label": cardName(card), "data-suit": suitOf(card) };
  const face = card === JOKER ? [icon("joker")] : [faceOf(card), icon(`suit-${suitOf(card)}`)];
  return h("span", { class: "chip", ...attributes }, ...face);
}

/**
 * The listeners of a button that makes a move. A bot answers so fast that a double click, or an
 * Enter that is held, would make two.
 * @param {() => unknown} act
 */
export const playedBy = (act) => ({
  onclick: (/** @type {MouseEvent} */ click) => click.detail === 2 || act(),
  onkeydown: (/** @type {KeyboardEvent} */ press) =>
    press.repeat && press.key === "Enter" && press.preventDefault(),
});

/**
 * @param {string} face
 * @param {string} suit
 */
function middle(face, suit) {
  if (face === "A") return [svg("circle", { cx: 50, cy: 70, r: 31 }), pip(suit, 50, 70, 42)];
  if (!PIPS[face]) {
    return [
      svg("rect", { x: 26, y: 22, width: 48, height: 96, rx: 5 }),
      svg("use", { href: sprite(`court-${face}`), x: 28, y: 30, width: 44, height: 56 }),
      pip(suit, 50, 101, 20),
    ];
  }
  const [sides, centre] = PIPS[face];
  const places = [
    ...sides.flatMap((y) => [
      [35, y],
      [65, y],
    ]),
    ...centre.map((y) => [50, y]),
  ];
  return places.map(([x, y]) => pip(suit, x, y, places.length > 8 ? 17 : 19, y > 70));
}

/** @type {(name: string, ...shapes: SVGElement[]) => SVGElement} */
const drawing = (name, ...shapes) =>
  svg("svg", { class: name, viewBox: "0 0 100 140", "aria-hidden": "true" }, ...shapes);

/** @type {(face: string, x: number, y: number) => SVGElement} */
const lettering = (face, x, y) => svg("text", { x, y }, face);

/** @type {(suit: string, x: number, y: number, size: number, flipped?: boolean) => SVGElement} */
const pip = (suit, x, y, size, flipped = false) =>
  svg("use", {
    href: sprite(`suit-${suit}`),
    x: x - size / 2,
    y: y - size / 2,
    width: size,
    height: size,
    transform: flipped && `rotate(180 ${x} ${y})`,
  });
