/** @import { Source } from "./source.js" */
/** @import { Options } from "./viewer.js" */
import { cardName, FACE_DOWN } from "../game/cards.js";
import { Playhead } from "../game/playhead.js";
import { counted, dealingTitle } from "../game/words.js";
import { queryNumber, setQuery } from "../router.js";
import { cardElement } from "../table/card.js";
import { flyIn } from "../table/motion.js";
import { h, refill } from "../ui/dom.js";
import { announce, setTitle } from "../ui/notices.js";
import { seatToken } from "../ui/parts.js";
import { createAbout } from "./about.js";
import { createControls } from "./controls.js";
import { bindKeys } from "./keys.js";

const CARD_MS = 250;

/**
 * A recorded `deal` or `deck`, where each step is one card.
 * @param {Source} source
 * @param {Options} options
 * @param {AbortSignal} signal
 */
export function createDealingViewer(source, { address }, signal) {
  const { rounds, steps } = layOut(source);
  const playhead = new Playhead(CARD_MS, signal, render);
  const controls = createControls(playhead);
  const about = createAbout(source, () => `?turn=${playhead.index}`);
  const felt = h("div", { class: "felt dealing" }, ...rounds);
  const stage = h("div", { class: "stage" }, controls.element, h("div", { class: "table" }, felt));
  const element = h(
    "div",
    { class: "viewer" },
    stage,
    h("div", { class: "sidebar" }, about.element),
  );
  const start = Date.parse(source.created.at);
  playhead.load(
    [start, ...steps.map(({ time }) => time)],
    false,
    (address ? queryNumber("turn") : null) ?? Infinity,
  );
  bindKeys(playhead, {}, signal);
  // A link to a card opens with that card in view.
  let shown = playhead.index === playhead.last ? playhead.index : -2;

  function render() {
    const { index, last } = playhead;
    steps.forEach(({ slot, card }, i) =>
      refill(slot, i < index, () => [i < index && cardElement(card, true)]),
    );
    steps[shown - 1]?.slot.classList.remove("present");
    steps[index - 1]?.slot.classList.add("present");
    if (index !== shown)
      (steps[index - 1]?.slot ?? felt.firstElementChild)?.scrollIntoView({ block: "nearest" });
    if (address) setQuery({ turn: index === last ? null : index });
    if (index === shown + 1) {
      const { slot, stock, card, seat } = steps[shown];
      flyIn(slot, stock, 0, playhead.stepMs);
      if (!playhead.playing) announce(`Hand ${seat + 1}: ${cardName(card)}.`);
    }
    shown = index;
    const title = dealingTitle(source.created);
    controls.render(`Card ${index} of ${last}`, last);
    about.render(title);
    setTitle(title);
  }

  return { element, update: render };
}

/** @param {Source} source A place for every card that will be dealt. */
function layOut({ created, events }) {
  const rounds = [];
  const steps = [];
  /** @type {HTMLElement[]} */
  let hands = [];
  let stock = h("span");
  for (const [index, event] of events().entries()) {
    if (event.type === "deck_restocked") {
      const order = events()[index + 1]?.type === "deck_shuffled" ? "shuffled" : "in order";
      stock = h("span", { class: "slot", "aria-hidden": "true" }, cardElement(FACE_DOWN));
      hands = Array.from({ length: created.seats }, (_, seat) =>
        h("div", { class: "spread", role: "group", "aria-label": `Hand ${seat + 1}` }),
      );
      const rows = hands.map((hand, seat) =>
        h("div", { class: "row dealt" }, created.kind === "deal" && seatToken(seat), hand),
      );
      const heading = h("h2", { class: "row" }, stock, `${counted(event.packs, "pack")}, ${order}`);
      rounds.push(h("section", {}, heading, ...rows));
    } else if (event.type === "card_dealt") {
      const { seat, card = FACE_DOWN } = event;
      const slot = h("span", { class: "slot" });
      hands[seat]?.append(slot);
      steps.push({ slot, stock, seat, card, time: Date.parse(event.at) });
    }
  }
  return { rounds, steps };
}
