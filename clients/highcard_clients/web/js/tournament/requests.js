// What entrants and organisers ask of the server.

/** @import { Connection } from "../net/connection.js" */
/** @import { Identity } from "../net/identity.js" */
/** @import { Tournament } from "./shapes.js" */
import { isolated } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { forgetIdentity, identityOf, ownIdentity, seatProof } from "../net/identity.js";
import { keepSeat, randomHex, seatAt } from "../net/seats.js";
import { navigate, tournamentPath } from "../router.js";
import { remember } from "../storage.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { confirmFirst, openDialog } from "../ui/parts.js";
import { linkTo } from "../ui/sharing.js";
import { mix, sha256, toHex, utf8 } from "../verify/hashing.js";
import { notePart, partIn } from "./entries.js";

// 128 bits, which keeps a QR code easy to scan.
const KEY_DIGITS = 32;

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
 * @param {keyof import("../types.js").Replies} op
 * @param {string} id
 * @param {object} fields
 * @param {AbortSignal} signal
 */
export const organise = (connection, op, id, fields, signal) =>
  connection.request(op, { tournament: id, token: partIn(id).organiser, ...fields }, signal);

/**
 * A secret link that makes another device the organiser, or else this entrant.
 * @param {Connection} connection
 * @param {string} id
 * @param {string | undefined} name
 * @param {AbortSignal} signal
 */
export async function makeKeyLink(connection, id, name, signal) {
  const new_token = randomHex().slice(0, KEY_DIGITS);
  await organise(connection, name ? "readmit" : "add_organiser", id, { name, new_token }, signal);
  return `${linkTo(tournamentPath(id))}#key=${new_token}`;
}

/**
 * Take up what such a link gives, if this page was opened by one.
 * @param {Connection} connection
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function takeKey(connection, id, signal) {
  const token = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!token) return;
  const asking = connection.request("get_tournament", { tournament: id, token }, signal);
  const {
    name,
    organiser,
    stand_in: standIn,
  } = await asking.catch((error) => {
    if (error.code !== "bad_request") throw error;
    return { name: null, organiser: false, stand_in: null };
  });
  // Or it would be passed on with the page's address.
  history.replaceState(history.state, "", location.pathname + location.search);
  const take = () => {
    if (!notePart(id, name ? { token, name, standIn } : { organiser: token })) warnOfStorage();
    else notify(name ? `Welcome back, ${isolated(name)}` : "This device can now organise");
    navigate(tournamentPath(id));
  };
  const held = partIn(id).name;
  if (!name && !organiser)
    openDialog("This link does not work", h("p", {}, "Ask the organiser for a new one."));
  else if (name && held && held !== name)
    confirmFirst(
      `Play as ${isolated(name)}?`,
      `This browser has entered as ${isolated(held)}, and can play for only one entrant.`,
      ["Yes, change", "Stay as I am"],
      take,
    );
  else take();
}

/**
 * @param {Connection} connection
 * @param {Tournament} tournament
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function enter(connection, tournament, name, signal) {
  const { id, ruleset } = tournament;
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
    const fields = { tournament: id, token, name, proof, ruleset };
    const reply = await connection.request("enter", fields, signal);
    notePart(id, { name: reply.name });
    remember("name", reply.name);
    await recoverEntry(connection, id, signal);
  } catch (error) {
    if (!(identity && error instanceof Refusal && error.code === "name_not_claimed")) throw error;
    forgetIdentity();
    return enter(connection, tournament, name, signal);
  }
}

/**
 * Entering again is how someone who has been away says that they are back.
 * @type {(connection: Connection, tournament: Tournament, signal: AbortSignal) => Promise<unknown>}
 */
export function comeBack(connection, { id, ruleset }, signal) {
  const { token, name } = partIn(id);
  return connection.request("enter", { tournament: id, token, name, ruleset }, signal);
}

/** @type {(connection: Connection, id: string, signal: AbortSignal) => Promise<unknown>} */
export const sitOut = (connection, id, signal) =>
  connection.request("sit_out", { tournament: id, token: partIn(id).token }, signal);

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
  const before = partIn(id).token;
  const got = await connection.request("get_tournament", { tournament: id, token }, signal);
  if (partIn(id).token === before && (got.name || partIn(id).name))
    notePart(id, { token, name: got.name ?? undefined, standIn: got.stand_in });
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
