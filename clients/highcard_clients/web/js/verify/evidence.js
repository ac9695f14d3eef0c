// Hold the log to what a player saw and sent while the game ran.

/** @import { Created, GameEvent, Played } from "../types.js" */
/** @import { Note, Seated, Sent } from "./notes.js" */
import { Fault, mismatch, throwEarliest } from "./fault.js";
import { isSigned, mix, toHex } from "./hashing.js";

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @param {Note[]} notes
 */
export function checkEntropy(created, events, notes) {
  for (const note of notes) {
    if (note.type === "commitment" && note.commitment !== created.commitment) {
      const what = "the commitment that you saw before joining";
      throw mismatch(1, what, note.commitment, created.commitment);
    }
    if (note.type === "seated" && !ownJoin(events, note)) {
      const joined = joinsTo(events, note.seat).at(-1);
      throw mismatch(joined?.seq ?? null, "your entropy", note.entropy, joined?.entropy);
    }
  }
}

/**
 * @param {GameEvent[]} events
 * @param {string} secret
 * @param {Note[]} notes
 */
export async function checkReceipts(events, secret, notes) {
  const faults = [];
  for (const note of notes) {
    if (note.type === "seated") faults.push(firstInvented(events, note, notes));
    if (note.type === "play" && note.seq !== undefined) {
      const event = events[note.seq - 1];
      if (event?.type === "card_played" && event.by === "player" && isPlay(note, event)) continue;
      faults.push(new Fault(note.seq, `this is not what you played in turn ${note.turn}`));
    }
  }
  for (const note of notes) {
    if (note.type !== "receipt") continue;
    const { seq, head } = note.receipt;
    const hash = events[seq - 1]?.hash;
    if (seq < 1 || !(await isSigned(note.receipt, "highcard receipt v1", note.game, seq, head))) {
      faults.push(new Fault(null, `the receipt for event ${seq} is damaged, and proves nothing`));
    } else if (!hash) {
      faults.push(
        new Fault(events.length + 1, `the server signed for event ${seq}, which is gone`),
      );
    } else if (toHex(await mix("highcard blind v1", secret, seq, hash)) !== head) {
      faults.push(new Fault(seq, "the server signed a different history up to here"));
    }
  }
  throwEarliest(faults);
}

/**
 * @param {Note[]} notes
 * @param {number} seat
 * @returns {number} The last event that a seat's notes speak of, if they were saved before the end.
 */
function stoppingPoint(notes, seat) {
  const own = notes.filter((note) => "seat" in note && note.seat === seat);
  if (!own.some(({ type }) => type === "unfinished")) return Infinity;
  return own.reduce((last, note) => Math.max(last, ("seq" in note && note.seq) || 0), 0);
}

/**
 * @param {GameEvent[]} events
 * @param {Seated} seated
 * @param {Note[]} notes
 * @returns {Fault | null} The first thing that the log says the player did, and they did not.
 */
function firstInvented(events, seated, notes) {
  const own = notes.filter((note) => "seat" in note && note.seat === seated.seat);
  const sent = (/** @type {string} */ type) => own.some((note) => note.type === type);
  const joined = ownJoin(events, seated)?.seq ?? Infinity;
  for (const event of events.slice(joined, stoppingPoint(notes, seated.seat))) {
    if (!("seat" in event) || event.seat !== seated.seat) continue;
    if (event.type === "player_left") {
      return sent("leave") ? null : new Fault(event.seq, "you did not leave");
    }
    if (event.type === "player_resigned" && !sent("resign")) {
      return new Fault(event.seq, "you did not resign");
    }
    if (event.type !== "card_played" || event.by !== "player") continue;
    if (!own.some((note) => note.type === "play" && isPlay(note, event))) {
      return new Fault(event.seq, `this is not what you played in turn ${event.turn}`);
    }
  }
  return null;
}

/** @type {(sent: Sent, played: Played) => boolean} */
const isPlay = ({ seat, turn, slot, card }, played) =>
  seat === played.seat &&
  turn === played.turn &&
  slot === played.slot &&
  (card ?? played.card) === played.card;

const joinsTo = (/** @type {GameEvent[]} */ events, /** @type {number} */ seat) =>
  events.filter((event) => event.type === "player_joined").filter((join) => join.seat === seat);

// Anyone can leave and come back with the same entropy, so the last such join is the player's.
const ownJoin = (/** @type {GameEvent[]} */ events, /** @type {Seated} */ { seat, entropy }) =>
  joinsTo(events, seat).findLast((join) => join.entropy === entropy);
