// A claimed name, and the Ed25519 key that holds it on this server's address.

/** @import { Evidence, NewTable } from "../types.js" */
/** @import { Connection } from "./connection.js" */
import { askToPersist, recall, remember } from "../storage.js";
import { notify } from "../ui/notices.js";
import { Refusal } from "./connection.js";
import { randomHex } from "./seats.js";

/** @typedef {{name: string, key: string, secret: string}} Identity */

const LINE_TAG = "highcard-name1";

/** @returns {Identity | null} */
export const ownIdentity = () => recall("identity");

/** The server says that our key holds no name there. */
export function forgetIdentity() {
  remember("identity", null);
  notify("This server no longer keeps that name for your key, so you play as a guest");
}

/** @param {string} name */
export function identityOf(name) {
  const identity = ownIdentity();
  return identity?.name === name.normalize() ? identity : null;
}

/** @param {Identity} identity */
export const keyLine = ({ name, secret }) => `${LINE_TAG} ${location.host} ${name} ${secret}`;

/** @param {string} line */
export function readKeyLine(line) {
  const [tag, server, name, secret = "", ...rest] = line.trim().split(/\s+/);
  if (tag !== LINE_TAG || !/^[0-9a-f]{64}$/i.test(secret) || rest.length > 0) {
    throw refusal(`that is not a whole key: it is one line of four words, starting ${LINE_TAG}`);
  }
  if (server.toLowerCase() !== location.host) {
    throw refusal(`this key is for ${server}, and works only there. This page is ${location.host}`);
  }
  return { name, secret: secret.toLowerCase() };
}

/**
 * Claim a name with a new key, or take up one that is held with the key given.
 * @param {Connection} connection
 * @param {{name: string, secret?: string}} wanted
 * @param {AbortSignal} signal
 */
export async function claim(connection, wanted, signal) {
  const name = wanted.name.normalize();
  const secret = wanted.secret ?? identityOf(name)?.secret ?? randomHex();
  const signed = await sign(secret, "highcard claim v1", name);
  const before = ownIdentity();
  // Kept first, since a reply can be lost after the server has given the name away.
  if (!remember("identity", { name, key: signed.key, secret })) {
    remember("identity", before);
    throw refusal("this browser cannot store a key, so it would lose the name");
  }
  try {
    await connection.request("claim", { name, ...signed }, signal);
  } catch (error) {
    if (error instanceof Refusal) remember("identity", before);
    throw error;
  }
  remember("name", name);
  askToPersist();
}

/** @param {Identity} identity Whether its player has a copy outside this browser. */
export const isSaved = ({ key }) => recall("saved-key") === key;

export const noteSaved = () => remember("saved-key", ownIdentity()?.key);

/**
 * @param {Identity} identity
 * @param {NewTable} table
 */
export async function seatProof({ name, secret }, { game, commitment }) {
  const { key, signature } = await sign(secret, "highcard seat v1", game, commitment, name);
  return `seat1:${key}:${signature}`;
}

/** @param {Evidence} seat */
const isProved = ({ entropy }) => entropy.startsWith("seat1:");

/** @param {Evidence} seat The signing code is fetched early, so that a move can be made offline. */
export const prepareToSign = (seat) => isProved(seat) && import("../verify/hashing.js");

/**
 * A seat that was taken with a name's key signs each move with it.
 * @param {Evidence & {name: string}} seat
 * @param {{prompt: number, choice: string[]}} move
 */
export async function moveSignature(seat, { prompt, choice }) {
  if (!isProved(seat)) return undefined;
  const identity = identityOf(seat.name);
  if (!identity)
    throw refusal(`this seat signs its moves: import the key of ${seat.name} in the lobby`);
  const lines = [seat.game, seat.commitment, String(prompt), JSON.stringify(choice)];
  return (await sign(identity.secret, "highcard move v1", ...lines)).signature;
}

/**
 * @param {string} secret
 * @param {string[]} lines
 */
async function sign(secret, ...lines) {
  // Only those who hold a name pay for the signing code.
  return (await import("../verify/hashing.js")).sign(secret, ...lines);
}

/** @param {string} message */
const refusal = (message) => new Refusal({ code: "no_key", message });
