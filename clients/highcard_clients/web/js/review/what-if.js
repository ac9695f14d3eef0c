/** @import { Frame } from "../game/frames.js" */
/** @import { Playhead } from "../game/playhead.js" */
/** @import { Review } from "../types.js" */
import { nameOf, signed } from "../game/words.js";
import { h, refill, set } from "../ui/dom.js";
import { field, select } from "../ui/parts.js";
import { imagine } from "./imagine.js";
import { seatTable } from "./tables.js";

/**
 * Other cards for one seat, against what the others really played. Nothing of it is kept.
 * @param {Frame[]} played
 * @param {number} seat
 * @param {Playhead} playhead
 * @param {() => void} leave
 */
export function createWhatIf(played, seat, playhead, leave) {
  const end = played[played.length - 1];
  /** @type {(number | undefined)[]} */
  let choices = [];
  let frames = imagine(played, seat, choices);
  /** @type {Review | null} */
  let review = null;
  const names = end.seats.map((_, i) => nameOf(end, i));
  const onchange = (/** @type {any} */ { target }) => {
    seat = target.selectedIndex;
    follow([], playhead.index);
  };
  const showBest = () => {
    follow(review?.best_slots[seat] ?? [], 0);
    playhead.toggle();
  };
  const best = h("button", { class: "quiet", onclick: showBest }, "Show the best line");
  const outcome = h("div", { class: "stack", role: "status" });
  const element = h(
    "section",
    { class: "panel what-if stack", "aria-label": "What if" },
    h("h2", {}, "What if: not the real game"),
    field("Play for", select({ onchange }, [...names.entries()], seat)),
    h(
      "p",
      { class: "hint" },
      "Go to any turn and pick another card. The others play as they really did, and later turns " +
        "stay as near to the game as they can.",
    ),
    outcome,
    h(
      "div",
      { class: "tools" },
      best,
      h("button", { class: "quiet", onclick: () => follow([], playhead.index) }, "Undo my changes"),
      h("button", { onclick: leave }, "Back to the real game"),
    ),
  );

  /**
   * @param {(number | undefined)[]} line
   * @param {number} step
   */
  function follow(line, step) {
    choices = line;
    frames = imagine(played, seat, choices);
    playhead.seek(step);
  }

  /** @param {number} slot */
  function pick(slot) {
    const { index } = playhead;
    if (!frames[index + 1]?.outcome || !frames[index].seats[seat].slots[slot]) return;
    follow(Object.assign(choices.slice(0, index), { [index]: slot }), index + 1);
  }

  /** @param {Review | null} known */
  function render(known) {
    review = known;
    set(best, { hidden: !review });
    const scores = frames[frames.length - 1].seats.map(({ score }) => score);
    const rows = end.seats.map(({ score }, i) => [score, scores[i], signed(scores[i] - score)]);
    const isBest = review?.best[seat] === scores[seat];
    refill(outcome, [rows, seat, review?.best], () => [
      seatTable(names, ["Real", "What if", "Change"], rows),
      review &&
        h(
          "p",
          { class: "hint" },
          isBest
            ? `No line scores more for ${names[seat]}. It takes knowing every card.`
            : `Knowing every card, ${names[seat]} could have reached ${review.best[seat]}.`,
        ),
    ]);
  }

  return {
    element,
    pick,
    render,
    get seat() {
      return seat;
    },
    get frames() {
      return frames;
    },
  };
}
