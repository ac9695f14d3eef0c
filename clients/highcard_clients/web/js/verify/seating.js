/** @import { Created, Joined, Left, Played, Resigned } from "../types.js" */
/** @import { Reader } from "./reader.js" */

/** Who sits where, by the rules that both formats share. */
export class Seating {
  /** @type {(Joined | null)[]} */
  holders;
  /** @type {boolean[]} */
  resigned;
  #created;
  #log;

  /**
   * @param {Created} created
   * @param {Reader} log
   */
  constructor(created, log) {
    this.#created = created;
    this.#log = log;
    this.holders = Array(created.seats).fill(null);
    this.resigned = Array(created.seats).fill(false);
  }

  get started() {
    return this.holders.every(Boolean);
  }

  /** Whether all but one have resigned. */
  get conceded() {
    return this.resigned.filter((gone) => !gone).length === 1;
  }

  /** @param {Joined} event */
  join(event) {
    const { seats, bots, format } = this.#created;
    const isBot = event.bot !== undefined;
    let free = this.holders.findIndex((holder, i) => !holder && i >= seats - bots === isBot);
    if (free < 0 && isBot && format === 2) free = this.holders.indexOf(null);
    this.#log.require(free >= 0, "no seat is free for this player");
    this.#log.confirm(isBot ? { seat: free, entropy: undefined } : { seat: free });
    this.holders[free] = event;
  }

  /** @param {Left} event */
  leave(event) {
    this.#log.require(!this.started, "nobody can leave once the game has started");
    this.#checkRemote(event);
    this.holders[event.seat] = null;
  }

  /** @param {Resigned} event */
  resign(event) {
    this.#checkRemote(event);
    this.#log.require(this.started && !this.resigned[event.seat], "this seat cannot resign now");
    this.resigned[event.seat] = true;
  }

  /** @param {{seat: number, by: Played["by"]}} move */
  checkMover({ seat, by }) {
    if (this.holders[seat]?.bot) this.#log.confirm({ by: "bot" });
    else if (this.resigned[seat]) this.#log.confirm({ by: "clock" });
    else this.#log.require(by !== "bot", "this is not a bot's seat");
  }

  /** @param {Left | Resigned} event */
  #checkRemote(event) {
    const holder = this.holders[event.seat];
    this.#log.require(holder && !holder.bot, "no remote player holds this seat");
    this.#log.confirm({ name: holder?.name });
  }
}
