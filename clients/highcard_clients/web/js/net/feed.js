/** @import { GameEvent, Pushes, Summary, TablePush } from "../types.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Seat } from "./seats.js" */
import { endingOf } from "../game/frames.js";
import { Refusal } from "./connection.js";
import { forgetSeat, keepSeat, seatAt } from "./seats.js";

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
  /** @type {{turn: number, slot: number} | null} A play that is on its way. */
  sending = null;
  /** The last seq when we last joined, which tells the server that we are here. */
  satAt = 0;
  caughtUp = false;
  displaced = false;
  survivesReload = true;
  joinRefusal = "";
  failure = "";
  /** @type {GameEvent[] | null} A history that replaces `events` once it is whole. */
  #retelling = null;
  #queue = Promise.resolve();
  #connection;
  #signal;

  /**
   * @param {Connection} connection
   * @param {string} game
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(connection, game, signal, changed) {
    this.game = game;
    this.#connection = connection;
    this.#signal = signal;
    this.changed = changed;
    this.#on("events", (push) => this.#append(push));
    this.#on("table", (push) => (this.presence = { ...push, heardAt: performance.now() }));
    this.#on("error", (push) => (this.failure = push.error.message));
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
    this.#follow(0);
  }

  /**
   * Ask something as the holder of our seat.
   * @template {"play" | "leave" | "resign" | "rematch"} Op
   * @param {Op} op
   * @param {object} [fields]
   */
  request(op, fields) {
    const isReady = () => this.caughtUp;
    return this.#connection.request(op, { game: this.game, ...fields }, this.#signal, isReady);
  }

  /**
   * @template {Exclude<keyof Pushes, "lobby">} Name
   * @param {Name} name
   * @param {(push: Pushes[Name]) => void} apply
   */
  #on(name, apply) {
    const listener = (/** @type {any} */ push) => {
      if (push.game !== this.game) return;
      apply(push);
      if (this.caughtUp) this.changed();
    };
    this.#connection.on(name, listener, this.#signal);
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
  }

  #lose() {
    this.caughtUp = false;
    this.presence = this.#retelling = null;
    this.changed();
  }

  /**
   * One at a time, so that two histories never interleave.
   * @param {number} after
   */
  #follow(after) {
    this.#queue = this.#queue
      .then(async () => {
        try {
          await this.#catchUp(after);
        } catch (error) {
          if (this.#signal.aborted) return;
          this.failure = /** @type {Error} */ (error).message;
        }
        this.changed();
      })
      .catch(reportError);
  }

  /** @param {number} after */
  async #catchUp(after) {
    const { game } = this;
    const { table, key } = await this.#connection.request("get", { game }, this.#signal);
    this.summary = table;
    this.held = seatAt(game);
    if (this.held) this.held.key ??= key;
    const { seq } =
      (await this.#join(after)) ??
      (await this.#connection.request("watch", { game, after }, this.#signal));
    this.events = this.#retelling ?? this.events;
    this.#retelling = null;
    this.caughtUp = true;
    this.failure = "";
    // A server that was restored from a backup knows less than we do.
    if (seq < after) this.#follow(0);
  }

  /** @param {number} after */
  async #join(after) {
    const { held, game } = this;
    if (!held || this.displaced) {
      this.seat = null;
      return null;
    }
    const { name, token, entropy, commitment } = held;
    const fields = { game, name, token, entropy, commitment, after };
    try {
      const reply = await this.#connection.request("join", fields, this.#signal);
      this.seat = held.seat = reply.seat;
      this.satAt = reply.seq;
      this.survivesReload = keepSeat(held);
      return reply;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.joinRefusal = error.message;
      this.seat = null;
      if (held.seat === null) forgetSeat(game);
      this.held = seatAt(game);
      return null;
    }
  }
}
