/** @import { Feed } from "../net/feed.js" */
import { h } from "../ui/dom.js";

const TICK_MS = 200;
const HURRY_SECONDS = 8;

/**
 * The time left for a turn, counted down between the server's reports.
 * @param {AbortSignal} signal
 */
export function createClock(signal) {
  const element = h("span", { class: "clock", role: "timer", hidden: true });
  let deadline = 0;
  const ticking = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));

  function tick() {
    if (element.hidden) return;
    const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    element.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    element.classList.toggle("hurry", left <= HURRY_SECONDS);
  }

  /**
   * @param {Feed["presence"]} presence Null hides the clock.
   * @param {number} turn
   */
  function render(presence, turn) {
    const allowed = presence?.turn === turn ? presence.seconds_left : null;
    element.hidden = allowed === null;
    if (presence && allowed !== null) deadline = presence.heardAt + allowed * 1000;
    tick();
  }

  return { element, render };
}
