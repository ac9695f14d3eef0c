/** @import { GameEvent, Move, Pushes, Summary, TablePush } from "../types.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Seat } from "./seats.js" */
import { endingOf } from "../game/frames.js";
import { notify } from "../ui/notices.js";
import { Refusal } from "./connection.js";
import { forgetIdentity, identityOf, seatProof } from "./identity.js";
import { forgetSeat, keepSeat, noteEnded, noteOtherDevices, randomHex, seatAt } from "./seats.js";

/** One game as the server shows it to us, as a spectator or from a seat, across reconnections. */
export class Feed {
  /** @type {GameEvent[]} */
  events = [];
  /** @type {Summary | null} */
  summary = null;
  /** @type {(TablePush & {heardAt: number}) | null} */
  presence = null;
  /** @type {Seat | null} */
  held = null;
  /** @type {number | null} The seat that this page plays now. */
  seat = null;
  /** @type {Move | null} A play that is on its way. */
  sending = null;
  /** @type {string[]} The names for which the seats are kept. */
  reservedFor = [];
  caughtUp = false;
  displaced = false;
  survivesReload = true;
  joinRefusal = "";
  /** @type {{code?: string, message: string} | null} Why the game cannot be followed. */
  failure = null;
  /** @type {GameEvent[] | null} A history that replaces `events` once it is whole. */
  #retelling = null;
  #queue = Promise.resolve();
  #signal;
  #spectator;

  /**
   * @param {Connection} connection
   * @param {string} game
   * @param {AbortSignal} signal
   * @param {() => void} changed
   * @param {{spectator?: boolean}} [options] A spectator leaves this browser's seat alone.
   */
  constructor(connection, game, signal, changed, { spectator = false } = {}) {
    this.game = game;
    this.connection = connection;
    this.#signal = signal;
    this.#spectator = spectator;
    this.changed = changed;
    this.#on("events", (push) => this.#append(push));
    this.#on("table", (push) => (this.presence = { ...push, heardAt: performance.now() }));
    this.#on("error", ({ error }) => {
      if (error.code === "rewound") this.#startAgain();
      else this.failure = error;
    });
    this.#on("unseated", () => {
      this.displaced = true;
      this.seat = null;
    });
    connection.on("offline", () => this.#lose(), signal);
    connection.whenOnline(() => this.#follow(this.events.length), signal);
    signal.addEventListener("abort", () => connection.mention("unwatch", { game }));
  }

  /** Whether the game has ended and we hold every event whole. */
  get revealed() {
    return Boolean(endingOf(this.events) && this.events[0].hash);
  }

  /** Take the seat that this browser has claimed, or take it back. */
  sit() {
    this.displaced = false;
    this.joinRefusal = "";
    return this.#follow(0);
  }

  /**
   * Ask something as the holder of our seat.
   * @template {"play" | "move" | "fill" | "leave" | "resign" | "rematch"} Op
   * @param {Op} op
   * @param {object} [fields]
   */
  request(op, fields) {
    const isReady = () => this.caughtUp;
    return this.connection.request(op, { game: this.game, ...fields }, this.#signal, isReady);
  }

  /**
   * @template {"events" | "table" | "error" | "unseated"} Name
   * @param {Name} name
   * @param {(push: Pushes[Name]) => void} apply
   */
  #on(name, apply) {
    const listener = (/** @type {any} */ push) => {
      if (push.game !== this.game) return;
      apply(push);
      if (this.caughtUp) this.changed();
    };
    this.connection.on(name, listener, this.#signal);
  }

  /** @param {Pushes["events"]} push */
  #append({ events, receipt }) {
    const wasOver = endingOf(this.events);
    for (const event of events) {
      if (event.seq === 1) this.#retelling = [];
      const log = this.#retelling ?? this.events;
      if (event.seq === log.length + 1) log.push(event);
    }
    const held = this.displaced ? null : this.held;
    if (receipt && held && !held.receipts.some((kept) => kept.signature === receipt.signature)) {
      held.receipts.push(receipt);
      keepSeat(held);
    }
    if (!wasOver && endingOf(this.events) && !this.revealed) this.#follow(0);
    else if (this.caughtUp && events.some(({ type }) => /^player_(joined|left)$/.test(type))) {
      this.#enqueue(() => this.#describe());
    }
  }

  #lose() {
    this.caughtUp = false;
    this.presence = this.#retelling = null;
    this.changed();
  }

  /** @param {number} after */
  #follow(after) {
    return this.#enqueue(() => this.#catchUp(after));
  }

  /**
   * One at a time, so that two histories never interleave.
   * @param {() => Promise<unknown>} step
   */
  #enqueue(step) {
    this.#queue = this.#queue
      .then(async () => {
        try {
          await step();
        } catch (error) {
          if (this.#signal.aborted) return;
          this.failure = /** @type {Error} */ (error);
        }
        this.changed();
      })
      .catch(reportError);
    return this.#queue;
  }

  async #describe() {
    const reply = await this.connection.request("get", { game: this.game }, this.#signal);
    this.summary = reply.table;
    this.reservedFor = reply.reserved_for ?? [];
    return reply.key;
  }

  /** @param {number} after */
  async #catchUp(after) {
    const { game } = this;
    const key = await this.#describe();
    this.held = this.#spectator ? null : seatAt(game);
    if (this.held) this.held.key ??= key;
    const { seq } =
      (await this.#join(after)) ??
      (await this.connection.request("watch", { game, after }, this.#signal));
    this.events = this.#retelling ?? this.events;
    this.#retelling = null;
    if (this.held?.tournament)
      await noteOtherDevices(this.held, this.events, () => this.#hasOtherDevice());
    this.caughtUp = true;
    this.failure = null;
    if (endingOf(this.events)) noteEnded(this.held ?? seatAt(game));
    else if (this.summary?.status === "waiting") await this.#describe();
    // A server that was restored from a backup knows less than we do.
    if (seq < after) this.#startAgain();
  }

  async #hasOtherDevice() {
    const { tournament, token, name = "" } = this.held ?? {};
    if (identityOf(name)) return true;
    const asking = this.connection.request("get_tournament", { tournament, token }, this.#signal);
    return Boolean((await asking).readmitted);
  }

  #startAgain() {
    notify("The server has lost the latest moves of this game, which goes on from an earlier one");
    // A card that was picked in the lost history must not be sent into this one.
    this.sending = null;
    if (this.held?.unsent) keepSeat(Object.assign(this.held, { unsent: undefined }));
    this.caughtUp = false;
    this.#follow(0);
  }

  /**
   * @param {number} after
   * @returns {Promise<{seq: number} | null>}
   */
  async #join(after) {
    const { held, game } = this;
    if (!held || this.displaced) {
      this.seat = null;
      return null;
    }
    const identity = held.seat === null && identityOf(held.name);
    try {
      if (identity) held.entropy = await seatProof(identity, held);
      const { name, token, entropy, commitment } = held;
      const fields = {
        game,
        name,
        token,
        entropy,
        commitment,
        after,
        ruleset: this.summary?.ruleset,
      };
      const reply = await this.connection.request("join", fields, this.#signal);
      this.seat = held.seat = reply.seat;
      this.survivesReload = keepSeat(held);
      return reply;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (identity && error.code === "name_not_claimed") {
        forgetIdentity();
        held.entropy = randomHex();
        return this.#join(after);
      }
      this.joinRefusal = error.message;
      this.seat = null;
      if (held.seat === null) forgetSeat(game);
      this.held = seatAt(game);
      return null;
    }
  }
}
