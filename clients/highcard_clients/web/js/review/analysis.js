// What an ended game offers beside its replay: the review, and trying other cards.

/** @import { Frame } from "../game/frames.js" */
/** @import { Playhead } from "../game/playhead.js" */
/** @import { Review } from "../types.js" */
/** @import { Source } from "../viewer/source.js" */
import { nameOf, signed } from "../game/words.js";
import { gamePath } from "../router.js";
import { arrange, h, refill } from "../ui/dom.js";
import { linkButton, seatToken } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";
import { seatTable } from "./tables.js";
import { createWhatIf } from "./what-if.js";

const TERMS =
  "Deal is the score that these cards make on average, played at random, and play is the rest. " +
  "Best needs hindsight: nobody could see the cards that it relies on.";

/**
 * @param {Source} source
 * @param {Frame[]} played
 * @param {Playhead} playhead
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function createAnalysis({ created, feed }, played, playhead, changed, signal) {
  const end = played[played.length - 1];
  const names = end.seats.map((_, seat) => nameOf(end, seat));
  /** @type {Review | null} */
  let review = null;
  /** @type {"unasked" | "loading" | "absent" | "failed" | "ready"} */
  let state = "unasked";
  /** @type {ReturnType<typeof createWhatIf> | null} */
  let whatIf = null;
  /** @type {number | null} */
  let viewpoint = null;
  const body = h("div", { class: "stack" });
  const panel = h(
    "section",
    { class: "panel review stack", "aria-label": "Review" },
    h("h2", {}, "Review"),
    body,
    h(
      "div",
      { class: "tools" },
      h("button", { class: "quiet", onclick: toggleWhatIf }, "Try another card"),
    ),
  );
  const element = h("div");

  async function load() {
    // An ended game's review never changes, so any copy will do, unless it was a refusal.
    const cache = feed && state === "unasked" ? "force-cache" : "reload";
    state = "loading";
    try {
      const response = await fetch(`${gamePath(created.game)}/review.json`, { cache, signal });
      const served = response.ok ? await response.json() : null;
      // A file may share its id with a game of this server, and not be that game.
      const same = String(served?.scores) === String(end.seats.map(({ score }) => score));
      review = same && served.turns === end.turn ? served : null;
      const lacking = response.ok || [404, 410].includes(response.status);
      state = review ? "ready" : lacking ? "absent" : "failed";
    } catch {
      state = "failed";
    }
    if (!signal.aborted) changed();
  }

  function nextSwing() {
    if (!review || resultsHidden() || whatIf) return;
    const turns = review.swings.map(({ turn }) => turn).sort((a, b) => a - b);
    if (turns.length > 0) playhead.seek(turns.find((turn) => turn > playhead.index) ?? turns[0]);
  }

  function toggleWhatIf() {
    if (resultsHidden()) return;
    const focused = element.contains(document.activeElement);
    const seat = viewpoint ?? feed?.held?.seat ?? 0;
    whatIf = whatIf ? null : createWhatIf(played, seat, playhead, toggleWhatIf);
    // The turn on the table is the one to play again.
    playhead.seek(whatIf ? Math.min(playhead.index, end.turn) - 1 : playhead.index);
    if (focused) element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {number | null} seat The point of view. */
  function render(seat) {
    viewpoint = seat;
    if (resultsHidden()) whatIf = null;
    else if (feed && state === "unasked") load();
    arrange(element, resultsHidden() ? [] : [whatIf?.element ?? panel]);
    whatIf?.render(review);
    refill(body, state, () =>
      review ? findings(review) : [h("p", { class: "muted" }, ...excuse())],
    );
  }

  function excuse() {
    const command = h("code", {}, `highcard review ${feed ? "LINK" : "FILE"}`);
    if (state === "loading") return ["Working out the luck and the play…"];
    if (state === "failed")
      return ["The review could not be fetched. ", linkButton("Try again", load)];
    if (state === "absent")
      return ["This server has no review of this game. ", command, " prints one."];
    const ask = linkButton("ask this server", load);
    return [
      command,
      " prints it. Or ",
      ask,
      " for it, which sends the game's id and nothing else.",
    ];
  }

  /** @param {Review} found */
  function findings({ headline, deal, scores, best, swings, clock_plays }) {
    const rows = names.map((_, i) => {
      const dealt = Math.round(deal[i]);
      return [dealt, signed(scores[i] - dealt), scores[i], best[i]];
    });
    const jumps = swings.map(({ turn, seat, points }) =>
      h(
        "button",
        {
          class: "quiet",
          "aria-label": `Turn ${turn} swung ${Math.round(points)} points to ${names[seat]}`,
          onclick: () => playhead.seek(turn),
        },
        `Turn ${turn}`,
        seatToken(seat),
        h("b", {}, signed(points)),
      ),
    );
    const late = clock_plays.flatMap((turns, seat) =>
      turns.length > 0 ? `The clock played for ${names[seat]} in ${turnsText(turns)}.` : [],
    );
    return [
      h("p", { class: "headline" }, headline),
      seatTable(names, ["Deal", "Play", "Score", "Best"], rows),
      jumps.length > 0 &&
        h("div", { class: "swings", role: "group", "aria-label": "Big swings" }, ...jumps),
      late.length > 0 && h("p", { class: "hint" }, late.join(" ")),
      h("details", { class: "hint" }, h("summary", {}, "What do these mean?"), TERMS),
    ];
  }

  return {
    element,
    render,
    nextSwing,
    toggleWhatIf,
    get review() {
      return resultsHidden() ? null : review;
    },
    get whatIf() {
      return whatIf;
    },
  };
}

/** @param {number[]} turns */
const turnsText = (turns) =>
  turns.length > 6
    ? `${turns.length} turns`
    : `turn${turns.length > 1 ? "s" : ""} ${turns.join(", ")}`;
