// What entrants and organisers ask of the server.

/** @import { Connection } from "../net/connection.js" */
/** @import { Identity } from "../net/identity.js" */
import { Refusal } from "../net/connection.js";
import { forgetIdentity, identityOf, ownIdentity, seatProof } from "../net/identity.js";
import { keepSeat, randomHex, seatAt } from "../net/seats.js";
import { remember } from "../storage.js";
import { notify } from "../ui/notices.js";
import { mix, sha256, toHex, utf8 } from "../verify/hashing.js";
import { notePart, partIn } from "./entries.js";

/**
 * A named player's token comes from their key, so each of their devices is the same entrant.
 * @type {(identity: Identity, id: string) => string}
 */
const tokenOf = ({ secret }, id) => toHex(mix("highcard entry token v1", secret, id));

/**
 * @param {Connection} connection
 * @param {object} settings
 * @param {AbortSignal} signal
 */
export async function create(connection, settings, signal) {
  const token = randomHex();
  const { tournament } = await connection.request(
    "create_tournament",
    { ...settings, token },
    signal,
  );
  if (!notePart(tournament, { organiser: token })) warnOfStorage();
  return tournament;
}

/**
 * @param {Connection} connection
 * @param {"start_tournament" | "cancel_tournament" | "add_bot" | "remove_entrant"} op
 * @param {string} id
 * @param {object} fields
 * @param {AbortSignal} signal
 */
export const organise = (connection, op, id, fields, signal) =>
  connection.request(op, { tournament: id, token: partIn(id).organiser, ...fields }, signal);

/**
 * @param {Connection} connection
 * @param {string} id
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function enter(connection, id, name, signal) {
  const identity = identityOf(name);
  const token = identity ? tokenOf(identity, id) : (partIn(id).token ?? randomHex());
  const proof = identity
    ? await seatProof(identity, {
        game: id,
        commitment: toHex(sha256(utf8(`${id}\n${token}`))),
      })
    : undefined;
  if (!notePart(id, { token })) warnOfStorage();
  try {
    const reply = await connection.request("enter", { tournament: id, token, name, proof }, signal);
    notePart(id, { name: reply.name });
    remember("name", reply.name);
  } catch (error) {
    if (!(identity && error instanceof Refusal && error.code === "name_not_claimed")) throw error;
    forgetIdentity();
    return enter(connection, id, name, signal);
  }
}

/**
 * Entering again is how someone who missed a game says that they are back.
 * @type {(connection: Connection, id: string, signal: AbortSignal) => Promise<unknown>}
 */
export function comeBack(connection, id, signal) {
  const { token, name } = partIn(id);
  return connection.request("enter", { tournament: id, token, name }, signal);
}

/**
 * Ask the server who we are there: a reply may have been lost, or another device may have entered.
 * @param {Connection} connection
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function recoverEntry(connection, id, signal) {
  const identity = ownIdentity();
  const token = partIn(id).token ?? (identity && tokenOf(identity, id));
  if (!token) return;
  const { name } = await connection.request("get_tournament", { tournament: id, token }, signal);
  if (name || partIn(id).name) notePart(id, { token, name: name ?? undefined });
}

/**
 * The server resigns for nobody, since that would contradict the player's receipts.
 * @param {Connection} connection
 * @param {string} id
 * @param {string | null | undefined} game The one under way.
 * @param {AbortSignal} signal
 */
export async function withdraw(connection, id, game, signal) {
  await connection.request("withdraw", { tournament: id, token: partIn(id).token }, signal);
  const held = game ? seatAt(game) : null;
  if (!held || held.seat === null) return;
  keepSeat({ ...held, resigned: true });
  const { name, token, receipts } = held;
  try {
    await connection.request("join", { game, name, token, after: receipts.at(-1)?.seq }, signal);
    await connection.request("resign", { game }, signal);
  } catch (error) {
    const closed = error instanceof Refusal && ["game_over", "not_started"].includes(error.code);
    if (!closed) throw error;
  }
}

const warnOfStorage = () =>
  notify("This browser cannot store your place, so a reload will lose it");
