// Hold the log to what a player saw and sent while the game ran.

/** @import { Created, GameEvent, Moved, Played } from "../types.js" */
/** @import { Note, Seated, Sent } from "./notes.js" */
import { Dispute, Fault, byPosition } from "./fault.js";
import { canonical, isSigned, mix, toHex } from "./hashing.js";

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @param {Note[]} notes
 */
export function checkEntropy(created, events, notes) {
  for (const note of notes) {
    if (note.type === "commitment" && note.commitment !== created.commitment) {
      throw new Dispute(
        1,
        "the receipts say that the player saw another commitment than the log holds",
      );
    }
    if (note.type === "seated" && !ownJoin(events, note)) {
      const joined = joinsTo(events, note.seat).at(-1);
      const what = `seat ${note.seat + 1} sent another share of the shuffle than the log holds`;
      throw new Dispute(joined?.seq ?? null, `the receipts say that ${what}`);
    }
  }
}

/**
 * @param {GameEvent[]} events
 * @param {string} secret
 * @param {Note[]} notes
 */
export function checkReceipts(events, secret, notes) {
  /** @type {Fault[]} */
  const faults = [];
  for (const note of notes) {
    if (note.type === "seated") faults.push(...firstInvented(events, note, notes));
    if (isSent(note) && note.seq !== undefined) {
      const event = events[note.seq - 1];
      if (isByPlayer(event) && isPlay(note, event)) continue;
      faults.push(otherPlay(note.seq, note));
    }
  }
  for (const note of notes) {
    if (note.type !== "receipt") continue;
    const { seq, head } = note.receipt;
    const hash = events[seq - 1]?.hash;
    // Anyone can sign a receipt with a key of their own.
    const isServers = note.receipt.key === events.at(-1)?.seal?.key;
    const [Kind, who] = isServers
      ? [Fault, "the server"]
      : [Dispute, "another key than the seal's"];
    if (seq < 1 || !isSigned(note.receipt, "highcard receipt v1", note.game, seq, head)) {
      faults.push(new Dispute(null, `the receipt for event ${seq} is damaged, and proves nothing`));
    } else if (!hash) {
      faults.push(new Kind(events.length + 1, `${who} signed for event ${seq}, which is gone`));
    } else if (toHex(mix("highcard blind v1", secret, seq, hash)) !== head) {
      faults.push(new Kind(seq, `${who} signed a different history up to event ${seq}`));
    }
  }
  const [first] = faults.sort(byPosition);
  const proved = faults.find((fault) => !(fault instanceof Dispute));
  if (proved && proved !== first) {
    throw new Fault(first.position, `${first.message}, and ${proved.message}`);
  }
  if (first) throw first;
}

/** @type {(seq: number, play: Sent | Played | Moved) => Dispute} */
function otherPlay(seq, play) {
  const what =
    "turn" in play ? `played in turn ${play.turn}` : `chose when asked at event ${play.prompt}`;
  return new Dispute(seq, `the receipts and the log differ on what seat ${play.seat + 1} ${what}`);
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
 * @returns {Dispute[]} The first thing, if any, that the log says the player did and the notes lack.
 */
function firstInvented(events, seated, notes) {
  const own = notes.filter((note) => "seat" in note && note.seat === seated.seat);
  const sent = (/** @type {string} */ type) => own.some((note) => note.type === type);
  const joined = ownJoin(events, seated)?.seq ?? Infinity;
  for (const event of events.slice(joined, stoppingPoint(notes, seated.seat))) {
    if (!("seat" in event) || event.seat !== seated.seat) continue;
    const denial = (/** @type {string} */ verb) =>
      new Dispute(event.seq, `the receipts say that seat ${seated.seat + 1} did not ${verb}`);
    if (event.type === "player_left") {
      return sent("leave") ? [] : [denial("leave")];
    }
    if (event.type === "player_resigned" && !sent("resign")) {
      return [denial("resign")];
    }
    if (!isByPlayer(event)) continue;
    if (!own.some((note) => isSent(note) && isPlay(note, event))) {
      return [otherPlay(event.seq, event)];
    }
  }
  return [];
}

const isSent = (/** @type {Note} */ note) => note.type === "play" || note.type === "move";

/**
 * @param {GameEvent | undefined} event
 * @returns {event is (Played | Moved) & {by: "player"}}
 */
const isByPlayer = (event) => event !== undefined && "by" in event && event.by === "player";

/** @type {(sent: Sent, played: Played | Moved) => boolean} */
function isPlay(sent, played) {
  if (sent.seat !== played.seat) return false;
  if (sent.type === "move") {
    const same = played.type === "move_made" && sent.prompt === played.prompt;
    return same && canonical(sent.choice) === canonical(played.choice);
  }
  const same = played.type === "card_played" && sent.turn === played.turn;
  return same && sent.slot === played.slot && (sent.card ?? played.card) === played.card;
}

const joinsTo = (/** @type {GameEvent[]} */ events, /** @type {number} */ seat) =>
  events.filter((event) => event.type === "player_joined").filter((join) => join.seat === seat);

// Anyone can leave and come back with the same entropy, so the last such join is the player's.
const ownJoin = (/** @type {GameEvent[]} */ events, /** @type {Seated} */ { seat, entropy }) =>
  joinsTo(events, seat).findLast((join) => join.entropy === entropy);
