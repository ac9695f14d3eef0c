/** @import { Feed } from "../net/feed.js" */
import { h } from "../ui/dom.js";

const TICK_MS = 200;
const HURRY_SECONDS = 8;

/**
 * Time left, counted down between the server's reports.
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

  /** @param {number | null} until By `performance.now()`. Null hides the clock. */
  function render(until) {
    element.hidden = until === null;
    deadline = until ?? 0;
    tick();
  }

  return { element, render };
}

/**
 * @param {Feed["presence"]} presence
 * @param {number} turn
 */
export const turnDeadline = (presence, turn) =>
  presence?.turn === turn && presence.seconds_left !== null
    ? presence.heardAt + presence.seconds_left * 1000
    : null;
