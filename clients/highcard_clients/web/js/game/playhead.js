/** Multiples of the usual speed. Zero keeps the pace at which the game was played. */
export const SPEEDS = [0.5, 1, 2, 4, 8, 0];

// A game that was played offline took no time at all.
const SHORTEST_STEP_MS = 60;

/** Where a viewer is in a game's steps. At the end of a live game it moves along with the play. */
export class Playhead {
  index = 0;
  /** The latest step that has been shown, beyond which lie spoilers. */
  furthest = 0;
  playing = false;
  live = false;
  speed = 1;
  /** @type {number[]} */
  #times = [0];
  #timer = 0;
  #usualStepMs;
  #moved;

  /**
   * @param {number} usualStepMs
   * @param {AbortSignal} signal
   * @param {() => void} moved
   */
  constructor(usualStepMs, signal, moved) {
    this.#usualStepMs = usualStepMs;
    this.#moved = moved;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get last() {
    return this.#times.length - 1;
  }

  get following() {
    return this.live && this.index === this.last;
  }

  /** How long the present step is likely to stay on show. */
  get stepMs() {
    if (!this.playing) return this.#usualStepMs;
    if (this.speed) return this.#usualStepMs / this.speed;
    return Math.max(this.#times[this.index + 1] - this.#times[this.index] || 0, SHORTEST_STEP_MS);
  }

  /**
   * Take in the steps so far, without calling back.
   * @param {number[]} times When each step happened.
   * @param {boolean} live
   * @param {number} [index]
   */
  load(times, live, index = this.following ? Infinity : this.index) {
    this.#times = times;
    this.live = live;
    this.#place(index);
  }

  /** @param {number} index */
  seek(index) {
    this.playing = false;
    this.#go(index);
  }

  toggle() {
    if (this.following) return;
    this.playing = !this.playing;
    if (!this.playing) this.#go(this.index);
    else this.#go(this.index === this.last ? 0 : this.index + 1);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#go(this.index);
  }

  /** @param {number} index */
  #go(index) {
    clearTimeout(this.#timer);
    this.#place(index);
    this.playing &&= this.index < this.last;
    if (this.playing) this.#timer = setTimeout(() => this.#go(this.index + 1), this.stepMs);
    this.#moved();
  }

  /** @param {number} index */
  #place(index) {
    this.index = Math.max(0, Math.min(index, this.last));
    this.furthest = Math.min(Math.max(this.furthest, this.index), this.last);
  }
}
