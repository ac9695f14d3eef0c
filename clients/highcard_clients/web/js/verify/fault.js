/** Something wrong with a record. */
export class Fault extends Error {
  /**
   * @param {number | null} position Which event, counting from 1, if one is to blame.
   * @param {string} message
   */
  constructor(position, message) {
    super(message);
    this.position = position;
  }
}

/** Receipts differ from the log in what the server did not sign, so either could be the lie. */
export class Dispute extends Fault {}

/** A check that could not be made. Its message says why. */
export class Skipped extends Error {}

/** @type {(a: {position: number | null}, b: {position: number | null}) => number} */
export const byPosition = (a, b) => (a.position ?? 2 ** 53) - (b.position ?? 2 ** 53);

/** @param {unknown} value */
export function quoted(value) {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

/**
 * @param {number | null} position
 * @param {string} what
 * @param {unknown} expected
 * @param {unknown} found
 */
export const mismatch = (position, what, expected, found) =>
  new Fault(position, `${what} should be ${quoted(expected)}, but is ${quoted(found)}`);
