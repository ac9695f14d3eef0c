// How games are put into words, for the eye and for screen readers.

/** @import { Frame } from "./frames.js" */
import { cardName, pointsOf } from "./cards.js";
import { isAbsent } from "./frames.js";

const list = new Intl.ListFormat("en-GB");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {number} points
 * @param {number} [decimals]
 */
export function signed(points, decimals = 0) {
  const size = Math.abs(points).toFixed(decimals);
  return Number(size) === 0 ? size : `${points < 0 ? "−" : "+"}${size}`;
}

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Keeps a right-to-left name from reordering the words around it.
 * @param {string} name
 */
export const isolated = (name) => (/^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`);

/** @param {string[]} names */
export const listed = (names) => list.format(names.map(isolated));

/** @param {string[]} names */
export function matchTitle(names) {
  const [first, second] = names.map(isolated);
  if (names.length === 1) return `${first}'s table`;
  if (names.length > 3) return `${first}, ${second} and ${names.length - 2} others`;
  return names.map(isolated).join(" vs ") || "An empty table";
}

/**
 * Bots may share a name, and then their seats tell them apart.
 * @param {Frame} frame
 * @param {number} seat
 */
export function nameOf({ seats }, seat) {
  const { name } = seats[seat];
  if (name === null) return `Seat ${seat + 1}`;
  const shared = seats.filter((other) => other.name === name).length > 1;
  return shared ? `${isolated(name)} (${seat + 1})` : isolated(name);
}

/** @param {Frame} frame */
export const waitingText = ({ seats }) =>
  `Waiting for ${counted(seats.filter(({ name }) => name === null).length, "more player")}`;

/** @param {string} key */
export const optionName = (key) => sentence(key.replaceAll("_", " "));

/** @param {Frame} frame */
export function outcomeText(frame) {
  if (!frame.outcome) return "";
  const { plays, winner, points } = frame.outcome;
  if (winner !== null) return `${nameOf(frame, winner)} takes ${counted(points, "point")}`;
  return `Tied at ${Math.max(...plays.map(({ card }) => pointsOf(card)))}: nobody scores`;
}

/** @param {Frame} frame What happened at this step beside the cards. */
export function incidentsText(frame) {
  const names = (/** @type {number[]} */ seats) =>
    list.format(seats.map((seat) => nameOf(frame, seat)));
  const late = frame.outcome?.late ?? [];
  const absent = late.filter((seat) => isAbsent(frame.seats[seat]));
  const incidents = [
    late.length > 0 && `The clock played for ${names(late)}.`,
    absent.length > 0 && `${names(absent)} ${absent.length > 1 ? "are" : "is"} absent.`,
    frame.resignations.length > 0 && `${names(frame.resignations)} resigned.`,
  ];
  return incidents.filter(Boolean).join(" ");
}

/** @param {Frame} frame */
export function resultText(frame) {
  const { ending, seats } = frame;
  if (!ending) return "";
  if (ending.type === "game_aborted") return `Aborted: ${ending.reason}`;
  const names = list.format(ending.winners.map((seat) => nameOf(frame, seat)));
  const best = ending.scores[ending.winners[0]];
  if (ending.winners.length > 1) return `${names} tie at ${best}`;
  if (seats.filter((seat) => !seat.resigned).length === 1) return `${names} wins by resignation`;
  if (seats.length > 2) return `${names} wins with ${best}`;
  return `${names} wins ${best}–${ending.scores[1 - ending.winners[0]]}`;
}

/** @param {Frame} frame */
export function spokenTurn(frame) {
  const plays = frame.outcome?.plays.map(
    ({ seat, card }) => `${nameOf(frame, seat)}, ${cardName(card)}`,
  );
  const turn = plays && `Turn ${frame.turn}: ${plays.join("; ")}. ${outcomeText(frame)}`;
  const deal = frame.started && !frame.ending && !plays && "The cards are dealt";
  const said = [deal, turn].map((part) => part && `${part}.`);
  const result = frame.ending && `${resultText(frame)}.`;
  return [...said, incidentsText(frame), result].filter(Boolean).join(" ");
}

/** @param {string} at */
export const dateText = (at) =>
  new Date(at)
    .toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })
    .replaceAll(" ", "\u00a0");

/** @param {number} seconds */
export const clockText = (seconds) => (seconds ? `${seconds} s a turn` : "no clock");

/** @param {string} key */
export const shortKey = (key) => `${key.slice(0, 8)}…${key.slice(-8)}`;

/** @param {{kind: string, seats: number}} dealing */
export const dealingTitle = ({ kind, seats }) =>
  kind === "deck" ? "A deck, dealt out" : `A deal to ${counted(seats, "hand")}`;
