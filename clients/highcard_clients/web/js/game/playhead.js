/** Multiples of the usual speed. Zero keeps the pace at which the game was played. */
export const SPEEDS = [0.5, 1, 2, 4, 8, 0];

// A game that was played offline took no time at all.
const SHORTEST_STEP_MS = 60;

/** Where a viewer is in a game's steps. A live game has one more place, the turn under way. */
export class Playhead {
  index = 0;
  /** The latest step that has been shown, beyond which lie spoilers. */
  furthest = 0;
  playing = false;
  live = false;
  speed = 1;
  following = false;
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

  get position() {
    return this.index + Number(this.following);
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

  /** @param {number} steps */
  step(steps) {
    this.seek(this.position + steps);
  }

  toggle() {
    if (this.following) return;
    this.playing = !this.playing;
    if (!this.playing) this.#go(this.index);
    else this.#go(this.index === this.last && !this.live ? 0 : this.index + 1);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#go(this.position);
  }

  /** @param {number} index */
  #go(index) {
    clearTimeout(this.#timer);
    this.#place(index);
    this.playing &&= this.position < this.last + Number(this.live);
    if (this.playing) this.#timer = setTimeout(() => this.#go(this.index + 1), this.stepMs);
    this.#moved();
  }

  /** @param {number} index */
  #place(index) {
    this.following = this.live && index > this.last;
    this.index = Math.max(0, Math.min(index, this.last));
    this.furthest = Math.min(Math.max(this.furthest, this.index), this.last);
  }
}
