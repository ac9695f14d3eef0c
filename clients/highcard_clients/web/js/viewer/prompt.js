/** @import { Feed } from "../net/feed.js" */
import { isClassic } from "../net/rulesets.js";
import { createClock, turnDeadline } from "../table/clock.js";
import { h, refill } from "../ui/dom.js";

/**
 * What a seated player is to do now. The table cannot say so while it shows the past.
 * @param {Feed} feed
 * @param {() => void} goLive
 * @param {AbortSignal} signal
 */
export function createPrompt(feed, goLive, signal) {
  const element = h("p", { class: "prompt muted" });
  const clock = createClock(signal);
  const keys = h("span", { class: "keyboard-only" }, ", or press 1, 2 or 3");
  const recall = h("button", { onclick: goLive }, "Your move: back to live", clock.element);

  /** @param {{turn: number, yourMove: boolean, following: boolean, sending: boolean}} now */
  function render({ turn, yourMove, following, sending }) {
    const { online } = feed.connection;
    refill(element, [yourMove, following, sending, online], () => {
      if (yourMove && !following) return [recall];
      // Any other game says all this beside the hand.
      if (!isClassic(feed.summary)) return [];
      if (sending)
        return [online ? "Sending your card…" : "Your card is sent when you are back online."];
      return yourMove ? ["Pick a card", keys, "."] : ["Waiting for the others."];
    });
    clock.render(turnDeadline(feed.presence, turn));
  }

  return { element, render };
}
