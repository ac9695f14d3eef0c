/** @import { Step } from "./steps.js" */
import { isPlayedTo } from "./steps.js";

const HOLD_MS = { card: 600, cleared: 450, note: 800, said: 1100, trick: 1500, scores: 2600 };
// A step that would show for less than this is passed over.
const GLIMPSE_MS = 70;
const LONGEST_LAG_MS = 7000;
const SHARE_OF_CLOCK = 1 / 6;

/**
 * How long a step takes to be read.
 * @param {Step} step
 * @param {Step} [next]
 */
function holdOf({ transfers, remarks }, next) {
  const has = (/** @type {string} */ kind) => remarks.some(({ type }) => type === kind);
  if (has("scores_changed") || has("cards_shown")) return HOLD_MS.scores;
  if (next?.transfers.some(({ source }) => isPlayedTo(source))) return HOLD_MS.trick;
  if (has("announced")) return HOLD_MS.said;
  if (transfers.some(({ source }) => isPlayedTo(source))) return HOLD_MS.cleared;
  if (transfers.length > 1) return HOLD_MS.said;
  if (transfers.length > 0) return HOLD_MS.card;
  return has("note_set") ? HOLD_MS.note : 0;
}

/**
 * Bots answer at once, so steps arrive in bursts. This lets them out one at a time, and faster when
 * it is behind, so that showing them takes little of the next player's clock.
 */
export class Pacer {
  /** The latest step that may be shown. */
  index = 0;
  /** @type {Step[]} */
  #steps = [];
  #count = 0;
  #shownAt = performance.now();
  #due = 0;
  #timer = 0;
  #lagMs;
  #moved;

  /**
   * @param {number} clockMs
   * @param {AbortSignal} signal
   * @param {() => void} moved
   */
  constructor(clockMs, signal, moved) {
    this.#lagMs = Math.min(LONGEST_LAG_MS, clockMs * SHARE_OF_CLOCK || Infinity);
    this.#moved = moved;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get behind() {
    return this.index < this.#count - 1;
  }

  /**
   * Take in the steps so far, without calling back.
   * @param {Step[]} steps
   * @param {number} [least] A step to reach with no delay.
   */
  load(steps, least = 0) {
    if (steps.length > this.#count) this.#due = performance.now() + this.#lagMs;
    [this.#steps, this.#count] = [steps, steps.length];
    this.#show(Math.max(this.index, least));
    this.#advance();
  }

  skip() {
    if (!this.behind) return;
    this.load(this.#steps, Infinity);
    this.#moved();
  }

  /** @param {number} index */
  #show(index) {
    const before = this.index;
    this.index = Math.min(index, this.#count - 1);
    if (this.index !== before) this.#shownAt = performance.now();
  }

  #advance() {
    clearTimeout(this.#timer);
    const steps = this.#steps;
    const holds = steps
      .slice(this.index, -1)
      .map((step, i) => holdOf(step, steps[this.index + i + 1]));
    let needed = holds.reduce((sum, hold) => sum + hold, 0);
    for (const hold of holds) {
      const now = performance.now();
      const haste = Math.min(1, (this.#due - Math.max(this.#shownAt, now - hold)) / needed);
      const wait = this.#shownAt + hold * haste - now;
      // A hidden tab's timers are slow, and nobody is looking.
      if (wait > 0 && hold * haste >= GLIMPSE_MS && !document.hidden) {
        this.#timer = setTimeout(() => {
          this.load(this.#steps, this.index + 1);
          this.#moved();
        }, wait);
        return;
      }
      needed -= hold;
      this.#show(this.index + 1);
    }
  }
}
