/** @import { Playhead } from "../game/playhead.js" */
import { SPEEDS } from "../game/playhead.js";
import { h } from "../ui/dom.js";
import { openDialog } from "../ui/parts.js";

const HELP = [
  ["← →", "Step back or forward"],
  ["Home End", "Go to the start, or to the end or the live game"],
  ["Space", "Start or pause autoplay"],
  ["- +", "Slower or faster"],
  ["V", "Next point of view"],
  ["?", "This list"],
];

/** @type {string[][]} The keys of the game that is on show. */
let ownHelp = [];

export function showKeys() {
  const rows = [...ownHelp, ...HELP].flatMap(([keys, meaning]) => [
    h("dt", {}, ...keys.split(" ").map((key) => h("kbd", {}, key))),
    h("dd", {}, meaning),
  ]);
  openDialog("Keyboard shortcuts", h("dl", { class: "keys" }, ...rows));
}

/**
 * @param {Playhead} playhead
 * @param {Record<string, () => unknown>} more
 * @param {AbortSignal} signal
 * @param {string[][]} [help] Each of those keys, and what it does.
 */
export function bindKeys(playhead, more, signal, help = []) {
  ownHelp = help;
  const factors = SPEEDS.filter(Boolean);
  const shift = (/** @type {number} */ by) =>
    playhead.setSpeed(factors[factors.indexOf(playhead.speed || 1) + by] ?? playhead.speed);
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    arrowleft: () => playhead.step(-1),
    arrowright: () => playhead.step(1),
    home: () => playhead.seek(0),
    end: () => playhead.seek(Infinity),
    " ": () => playhead.toggle(),
    "-": () => shift(-1),
    "+": () => shift(1),
    "=": () => shift(1),
    "?": showKeys,
    ...more,
  };
  const press = (/** @type {KeyboardEvent} */ event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    event.preventDefault();
    // Holding a number down must not play the next turn too.
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  };
  addEventListener("keydown", press, { signal });
}

/** @param {KeyboardEvent} event Whether the focused element has its own use for the key. */
function isTaken({ key }) {
  const target = document.activeElement;
  if (!target) return false;
  if (target.closest("dialog, select, input:not([type=range], [type=checkbox])")) return true;
  return key === " " && target.matches("button, summary, [type=checkbox]");
}
