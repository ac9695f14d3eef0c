// The nearest seat's hand, and the choices of its prompt: by touch, by mouse and by keyboard.

/** @import { Asked } from "../types.js" */
import { cardName, FACE_DOWN, isCard } from "../game/cards.js";
import { sentence } from "../game/words.js";
import { cardElement, playedBy } from "../table/card.js";
import { arrange, h, refill, set } from "../ui/dom.js";
import { wordParts } from "./pile.js";

/**
 * @typedef {object} Offer
 * @property {string | undefined} pile
 * @property {string[]} hand
 * @property {string[]} fresh
 * @property {Asked | null} prompt What is to be answered now.
 * @property {string[]} sent An answer that is given, and has not yet moved its cards.
 * @property {string} status What to say in place of a prompt.
 *
 * @typedef {{key: string, value: string}} Item Copies of a card differ in their keys.
 */

const NUMBER_KEYS = 9;

/**
 * @param {string[]} values
 * @returns {Item[]}
 */
function itemsOf(values) {
  /** @type {Map<string, number>} */
  const copies = new Map();
  return values.map((value) => {
    copies.set(value, (copies.get(value) ?? 0) + 1);
    return { value, key: `${copies.get(value)} ${value}` };
  });
}

/** @param {number} cards On a phone no card covers another, so a hand takes rows. */
const columnsFor = (cards) => Math.max(7, Math.ceil(cards / Math.max(2, Math.ceil(cards / 10))));

/** @param {(prompt: Asked, choice: string[]) => void} onChoose */
export function createChooser(onChoose) {
  const question = h("p", { class: "question" });
  const tray = h("div", { class: "tray" });
  const confirm = h("button", { class: "confirm", ...playedBy(send) });
  const bar = h("div", { class: "asking" }, question, tray, confirm);
  const hand = h("div", { class: "held", role: "group" });
  const element = h("div", { class: "chooser", onkeydown: steer }, bar, hand);
  /** @type {Offer} */
  let offer;
  /** @type {Map<string, HTMLElement>} */
  let buttons = new Map();
  /** @type {(Item & {button: HTMLElement, digit: string})[]} What can be picked, in reading order. */
  let open = [];
  /** @type {Item[]} */
  let picked = [];
  let asked = 0;
  // Whoever answered by keyboard finds the focus on their next choices.
  let byKeyboard = false;
  element.addEventListener("pointerdown", () => (byKeyboard = false));

  /** @param {string} key */
  function pick(key) {
    const item = open.find((one) => one.key === key);
    const { prompt } = offer;
    if (!item || !prompt) return;
    if (prompt.count === 1) return onChoose(prompt, [item.value]);
    const others = picked.filter((one) => one.key !== key);
    // One too many takes the place of the first.
    picked = others.length < picked.length ? others : [...picked, item].slice(-(prompt.count ?? 1));
    render(offer);
    if (byKeyboard && picked.length === prompt.count) confirm.focus();
  }

  function send() {
    const { prompt } = offer;
    if (prompt && picked.length === prompt.count)
      onChoose(
        prompt,
        picked.map(({ value }) => value),
      );
  }

  /** @param {KeyboardEvent} press */
  function steer(press) {
    byKeyboard = true;
    const by = { ArrowLeft: -1, ArrowRight: 1 }[press.key];
    if (!by || open.length === 0) return;
    press.preventDefault();
    // They would otherwise step through the replay.
    press.stopPropagation();
    const at = open.findIndex(({ button }) => button === press.target);
    open.at((at < 0 ? Math.min(by, 0) : at + by) % open.length)?.button.focus();
  }

  /** @param {string} digit */
  function pressDigit(digit) {
    byKeyboard = true;
    const item = open.find((one) => one.digit === digit);
    if (item) pick(item.key);
  }

  function focus() {
    byKeyboard = true;
    open[0]?.button.focus({ preventScroll: true });
  }

  /** @param {Item} item */
  function buttonFor({ key, value }) {
    const card = isCard(value) || value === FACE_DOWN;
    // A pick can be taken back, so a quick second tap is meant.
    const { onclick, onkeydown } = playedBy(() => pick(key));
    const press = (/** @type {MouseEvent} */ click) =>
      offer.prompt?.count === 1 ? onclick(click) : pick(key);
    const looks = card
      ? { class: "slot", "data-card": value, "aria-label": sentence(cardName(value)) }
      : { class: "word" };
    const face = card ? [cardElement(value)] : wordParts(sentence(value));
    return h("button", { ...looks, onclick: press, onkeydown }, ...face);
  }

  /** @param {Offer} latest */
  function render(latest) {
    offer = latest;
    const { prompt } = offer;
    const isNew = Boolean(prompt) && prompt?.seq !== asked;
    if (prompt && isNew) [picked, asked] = [[], prompt.seq];
    const { choices = [], count = 1 } = prompt ?? {};
    const [held, offered] = [itemsOf(offer.hand), itemsOf(choices)];
    const keysOf = (/** @type {Item[]} */ items) => new Set(items.map(({ key }) => key));
    const [inHand, onOffer] = [keysOf(held), keysOf(offered)];
    const others = offered.filter(({ key }) => !inHand.has(key));
    const items = [...held, ...others].map((item) => ({
      ...item,
      button: buttons.get(item.key) ?? buttonFor(item),
    }));
    buttons = new Map(items.map(({ key, button }) => [key, button]));
    const numeric = choices.some((choice) => /^\d$/.test(choice));
    open = items
      .filter(({ key, value }) => (count === 1 ? choices.includes(value) : onOffer.has(key)))
      .map((item, i) => ({
        ...item,
        digit: numeric ? item.value : i < NUMBER_KEYS ? `${i + 1}` : "",
      }));
    const raised = keysOf(prompt ? picked : itemsOf(offer.sent));
    const fresh = keysOf(itemsOf(offer.fresh));
    // A bid is made by looking at the hand, so that dims nothing.
    const dims = choices.some(isCard) || (Boolean(prompt) && choices.length === 1);
    for (const { key, button } of items) {
      const choice = open.find((one) => one.key === key);
      // Not `disabled`, which would throw the keyboard's focus away at every move.
      set(button, {
        "aria-disabled": String(!choice),
        "aria-pressed": choice && count > 1 && String(raised.has(key)),
        "data-key": !numeric && choice?.digit ? choice.digit : null,
        tabindex: choice ? 0 : -1,
      });
      button.classList.toggle("raised", raised.has(key));
      button.classList.toggle("dimmed", dims && !choice);
      button.classList.toggle("fresh", fresh.has(key));
    }
    const all = items.map(({ button }) => button);
    arrange(hand, all.slice(0, held.length));
    arrange(tray, all.slice(held.length));
    set(hand, { "data-pile": offer.pile, "aria-label": "Hand" });
    hand.style.setProperty("--columns", String(columnsFor(held.length)));
    hand.style.setProperty("--cards", String(held.length));
    bar.classList.toggle("due", Boolean(prompt));
    const text = prompt ? (prompt.text ?? "") : offer.status;
    refill(question, text, () => [h("bdi", {}, text)]);
    const missing = count - picked.length;
    confirm.textContent =
      missing > 0 ? `Pick ${missing}${picked.length ? " more" : ""}` : "Confirm";
    set(confirm, { hidden: count === 1, "aria-disabled": String(missing > 0) });
    const active = document.activeElement;
    if (isNew && byKeyboard && (active === document.body || element.contains(active))) focus();
  }

  return { element, render, pressDigit, focus };
}
