/** @import { Scene } from "./table.js" */
import { cardName, FACE_DOWN } from "../game/cards.js";
import { isAbsent } from "../game/frames.js";
import { nameOf } from "../game/words.js";
import { h, refill, set } from "../ui/dom.js";
import { nameElement, seatToken, verifiedMark } from "../ui/parts.js";
import { cardElement } from "./card.js";
import { createClock, turnDeadline } from "./clock.js";

/** @param {MouseEvent} click A bot answers so fast that a double click would play two turns. */
const isDouble = (click) => click.detail === 2;

/** @param {KeyboardEvent} press A held Enter clicks again and again. */
const ignoreHeld = (press) => press.repeat && press.key === "Enter" && press.preventDefault();

/**
 * One seat: its name plate, its clock and its three slots.
 * @param {number} seat
 * @param {((slot: number) => void) | null} onPlay Given for the viewer's own seat.
 * @param {AbortSignal} signal
 */
export function createSeat(seat, onPlay, signal) {
  const name = h("span", { class: "named" });
  const state = h("span", { class: "state" });
  const clock = createClock(signal);
  const score = h("span", { class: "score" });
  const slots = [0, 1, 2].map((slot) =>
    onPlay
      ? h("button", {
          class: "slot",
          "data-key": slot + 1,
          onclick: (click) => isDouble(click) || onPlay(slot),
          onkeydown: ignoreHeld,
        })
      : h("span", { class: "slot" }),
  );
  const who = h(
    "span",
    { class: "who" },
    name,
    h("span", { class: "status" }, state, clock.element),
  );
  const element = h(
    "div",
    { class: "seat", role: "group", "data-seat": seat },
    h("div", { class: "plate" }, seatToken(seat), who, score),
    h("div", { class: "hand" }, ...slots),
  );

  /** @param {Scene} scene */
  function render(scene) {
    const { frame } = scene;
    const player = frame.seats[seat];
    const visible = scene.viewpoint === null || scene.viewpoint === seat;
    const chosen = (onPlay ? scene.sentSlot : null) ?? (visible ? player.chosen?.slot : null);
    const [mood, words] = stateOf(scene, seat);
    set(element, { "aria-label": nameOf(frame, seat), "data-mood": mood });
    const names = frame.seats.map((other) => other.name);
    const verified = player.name !== null && scene.verified.includes(player.name);
    refill(name, [names, verified], () => [
      nameElement(player.name ?? "Free seat", names),
      verified && verifiedMark(player.name ?? ""),
    ]);
    state.textContent = words;
    score.textContent = frame.started ? String(player.score) : "";
    slots.forEach((slot, index) => {
      const card = player.slots[index] && (visible ? player.slots[index] : FACE_DOWN);
      refill(slot, card, () => [card && cardElement(card)]);
      slot.classList.toggle("chosen", chosen === index);
      if (!onPlay) return;
      const label = card ? `Play the ${cardName(card)}` : "Empty slot";
      // Not `disabled`, which would throw the keyboard's focus away on every turn.
      set(slot, { "aria-label": label, "aria-disabled": String(!(card && scene.yourMove)) });
    });
    const onTheClock = !(player.chosen || player.bot || player.resigned || mood === "absent");
    clock.render(onTheClock ? turnDeadline(scene.presence, frame.turn + 1) : null);
  }

  return { element, slots, score, render };
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {[string, string]} A word for the style sheet, and words for the viewer.
 */
function stateOf({ frame, presence, ownSeat, yourMove, sentSlot, live }, seat) {
  const { name, bot, resigned, chosen } = frame.seats[seat];
  const { ending } = frame;
  if (name === null) return ["free", ""];
  if (frame.imagined) return seat === ownSeat && yourMove ? ["move", "try a card"] : ["", ""];
  if (ending?.type === "game_finished" && ending.winners.includes(seat)) {
    return ["won", ending.winners.length > 1 ? "tied" : "winner"];
  }
  if (resigned) return ["out", "resigned"];
  // Coming back is no event, so only the server knows of it before the next play.
  if (presence ? presence.absent?.includes(seat) : isAbsent(frame.seats[seat])) {
    return ["absent", "absent"];
  }
  if (seat === ownSeat && yourMove) return ["move", "your move"];
  if (chosen) return ["played", "played"];
  if (seat === ownSeat && sentSlot !== null) return ["sending", "sending…"];
  if (presence && !presence.connected.includes(seat)) return ["out", "away"];
  if (bot) return ["", bot === name ? "bot" : `${bot} bot`];
  if (seat === ownSeat) return ["", "you"];
  return ["", live && frame.started ? "thinking" : ""];
}
