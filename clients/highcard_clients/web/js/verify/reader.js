/** @import { GameEvent } from "../types.js" */
import { Fault, Skipped, mismatch } from "./fault.js";
import { canonical } from "./hashing.js";

/** Walks through a log for a caller that knows what should come next. */
export class Reader {
  position = 1;
  #events;
  #whole;

  /**
   * @param {GameEvent[]} events
   * @param {boolean} whole Whether these are all the events, and not only the readable ones.
   */
  constructor(events, whole) {
    this.#events = events;
    this.#whole = whole;
  }

  /** Read the first event of a command. */
  next() {
    if (this.position < this.#events.length) return this.#events[this.position++];
    if (!this.#whole) throw new Skipped("Checked only as far as the events can be read.");
    throw new Fault(this.position + 1, "the log stops before the game ends");
  }

  /** Read an event of any type that the same command must add. */
  nextOfCommand() {
    const { at } = this.#events[this.position - 1];
    const event = this.next();
    this.confirm({ at });
    return event;
  }

  /** @param {GameEvent["type"]} type */
  comesNext(type) {
    return this.#events[this.position]?.type === type;
  }

  /**
   * Read an event that the same command must add.
   * @template {GameEvent["type"]} Type
   * @param {Type} type
   * @param {object} [fields]
   */
  expect(type, fields) {
    const { at } = this.#events[this.position - 1];
    const event = this.next();
    this.confirm({ type, ...fields, at });
    return /** @type {Extract<GameEvent, {type: Type}>} */ (event);
  }

  /** @param {object} fields What the event that was read last must hold. */
  confirm(fields) {
    /** @type {Record<string, unknown>} */
    const event = this.#events[this.position - 1];
    for (const [field, expected] of Object.entries(fields)) {
      if (canonical(expected) !== canonical(event[field])) {
        throw mismatch(this.position, field, expected, event[field]);
      }
    }
  }

  /**
   * @param {unknown} condition
   * @param {string} otherwise
   */
  require(condition, otherwise) {
    if (!condition) throw this.fault(otherwise);
  }

  /** @param {string} message */
  fault(message) {
    return new Fault(this.position, message);
  }

  expectEnd() {
    if (this.position < this.#events.length) {
      throw new Fault(this.position + 1, "nothing may follow the end of the game");
    }
  }
}
