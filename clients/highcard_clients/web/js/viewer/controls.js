/** @import { Playhead } from "../game/playhead.js" */
import { SPEEDS } from "../game/playhead.js";
import { h, refill, set } from "../ui/dom.js";
import { icon, iconButton, select } from "../ui/parts.js";
import { showKeys } from "./keys.js";

/**
 * The scrubber and the transport buttons.
 * @param {Playhead} playhead
 * @param {HTMLElement[]} extras
 */
export function createControls(playhead, ...extras) {
  const scrubber = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Position in the game",
    oninput: ({ target }) => playhead.seek(target.valueAsNumber),
  });
  const position = h("span", { class: "position" });
  const toggle = h("button", { class: "square", onclick: () => playhead.toggle() });
  const live = h("button", { class: "go-live", onclick: () => playhead.seek(Infinity) });
  const speed = select(
    { "aria-label": "Speed", onchange: () => playhead.setSpeed(Number(speed.value)) },
    SPEEDS.map((factor) => [factor, factor ? `${factor}× speed` : "Original pace"]),
  );
  const transport = h(
    "div",
    { class: "row transport" },
    iconButton("first", "To the start", () => playhead.seek(0)),
    iconButton("previous", "Step back", () => playhead.step(-1)),
    toggle,
    iconButton("next", "Step forward", () => playhead.step(1)),
    iconButton("last", "To the end", () => playhead.seek(Infinity)),
  );
  const options = [speed, ...extras, iconButton("keyboard", "Keyboard shortcuts", showKeys)];
  const element = h(
    "section",
    { class: "panel controls", "aria-label": "Replay" },
    h("div", { class: "row scrubber" }, position, scrubber, live),
    transport,
    h("div", { class: "row options" }, ...options),
  );

  /**
   * @param {string} where
   * @param {number} length Of the scrubber, which may reach beyond the steps that there are.
   */
  function render(where, length) {
    const { playing, following } = playhead;
    set(scrubber, { max: length, "aria-valuetext": where }).valueAsNumber = playhead.position;
    position.textContent = where;
    speed.value = String(playhead.speed);
    const label = playing ? "Pause" : "Autoplay";
    set(toggle, { "aria-label": label, title: label, "aria-disabled": String(following) });
    refill(toggle, playing, () => [icon(playing ? "pause" : "play")]);
    set(live, { hidden: !playhead.live, "data-following": following });
    live.textContent = following ? "Live" : "Back to live";
  }

  return { element, render };
}
