/** @import { Scene } from "./table.js" */
import { cardName, FACE_DOWN } from "../game/cards.js";
import { h, refill, set } from "../ui/dom.js";
import { cardElement, playedBy } from "./card.js";
import { createPlate } from "./plate.js";

/**
 * One seat of the classic game: its name plate and its three slots.
 * @param {number} seat
 * @param {((slot: number) => void) | null} onPlay Given for the viewer's own seat.
 * @param {AbortSignal} signal
 */
export function createSeat(seat, onPlay, signal) {
  const plate = createPlate(seat, signal);
  const slots = [0, 1, 2].map((slot) =>
    onPlay
      ? h("button", { class: "slot", "data-key": slot + 1, ...playedBy(() => onPlay(slot)) })
      : h("span", { class: "slot" }),
  );
  plate.element.append(h("div", { class: "hand" }, ...slots));

  /** @param {Scene} scene */
  function render(scene) {
    const player = scene.frame.seats[seat];
    const visible = scene.viewpoint === null || scene.viewpoint === seat;
    const chosen = (onPlay ? scene.sentSlot : null) ?? (visible ? player.chosen?.slot : null);
    plate.render({ ...scene, sending: scene.sentSlot !== null });
    slots.forEach((slot, index) => {
      const card = player.slots[index] && (visible ? player.slots[index] : FACE_DOWN);
      refill(slot, card, () => [card && cardElement(card)]);
      slot.classList.toggle("chosen", chosen === index);
      if (!onPlay) return;
      const label = card ? `Play the ${cardName(card)}` : "Empty slot";
      // Not `disabled`, which would throw the keyboard's focus away on every turn.
      set(slot, { "aria-label": label, "aria-disabled": String(!(card && scene.yourMove)) });
    });
  }

  return { ...plate, slots, render };
}
