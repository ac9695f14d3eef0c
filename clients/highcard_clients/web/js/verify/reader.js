/** @import { GameEvent } from "../types.js" */
import { Fault, mismatch } from "./fault.js";
import { canonical } from "./hashing.js";

/** Walks through a log for a caller that knows what should come next. */
export class Reader {
  position = 1;
  #events;

  /** @param {GameEvent[]} events */
  constructor(events) {
    this.#events = events;
  }

  /** Read the first event of a command. */
  next() {
    if (this.position === this.#events.length)
      throw this.fault("the log stops before the game ends");
    return this.#events[this.position++];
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
