/** @import { Pushes, Replies } from "../types.js" */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
// A silent link is asked after this long, and given up after as long again.
const SILENCE_MS = 4500;
const OPENING_MS = 9000;

export class Refusal extends Error {
  /** @param {{code: string, message: string, retry_after?: number}} error */
  constructor({ code, message, retry_after }) {
    super(message);
    this.code = code;
    this.retryAfter = retry_after;
  }
}

const offline = () =>
  new Refusal({ code: "offline", message: "the server is out of reach", retry_after: 0.2 });

/** The page's one websocket. It reconnects for as long as the page is open. */
export class Connection {
  online = false;
  #signals = new EventTarget();
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  /** @type {string | null} */
  #query = null;

  constructor() {
    addEventListener("offline", () => this.#drop());
    addEventListener("online", () => this.#socket ?? this.#open());
  }

  /**
   * Connect, or connect again if the page has a new subject. Naming it lets a proxy bring all who
   * follow one table to one server.
   * @param {string} [subject] The id of a game or a tournament.
   */
  open(subject) {
    const query = subject ? `?game=${encodeURIComponent(subject)}` : (this.#query ?? "");
    if (query === this.#query) return;
    this.#query = query;
    this.#close();
    this.#open();
  }

  /**
   * Listen to a push, or to the connection itself. `delayed` says why a request has to wait.
   * @template {keyof Signals} Name
   * @param {Name} name
   * @param {(detail: Signals[Name]) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(name, listener, signal) {
    const relay = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.#signals.addEventListener(name, relay, { signal });
  }

  /**
   * Run something now if the server is there, and again after each reconnection.
   * @param {() => void} subscribe
   * @param {AbortSignal} signal
   */
  whenOnline(subscribe, signal) {
    this.on("online", subscribe, signal);
    if (this.online) subscribe();
  }

  /**
   * Send a request until it is answered. Every operation that we use is safe to repeat.
   * @template {keyof Replies} Op
   * @param {Op} op
   * @param {object} fields
   * @param {AbortSignal} signal
   * @param {() => boolean} [isReady] Holds the request back until a seat has been resumed.
   * @returns {Promise<Replies[Op]>}
   */
  async request(op, fields, signal, isReady = () => true) {
    for (;;) {
      signal.throwIfAborted();
      try {
        if (!isReady()) throw offline();
        const reply = await this.#send(op, fields);
        signal.throwIfAborted();
        return reply;
      } catch (error) {
        if (!(error instanceof Refusal) || error.retryAfter === undefined) throw error;
        if (error.code !== "offline") this.#emit("delayed", error.message);
        const wait = error.retryAfter * 1000;
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
    }
  }

  /**
   * Send a request whose answer does not matter.
   * @param {keyof Replies} op
   * @param {object} fields
   */
  mention(op, fields) {
    this.#send(op, fields).catch(() => {});
  }

  /**
   * @param {string} op
   * @param {object} fields
   * @returns {Promise<any>}
   */
  #send(op, fields) {
    return new Promise((resolve, reject) => {
      if (!this.online) throw offline();
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject });
      this.#socket?.send(JSON.stringify({ id, op, ...fields }));
    });
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/v1${this.#query}`);
    this.#socket = socket;
    this.#after(OPENING_MS, () => this.#drop());
    socket.onopen = () => {
      this.online = true;
      this.#expectTraffic();
      this.#emit("online", null);
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#drop();
  }

  /** @param {any} message */
  #receive(message) {
    // Not on opening: a server that accepts and then closes must still be backed off from.
    this.#failures = 0;
    this.#expectTraffic();
    if (message.push) return this.#emit(message.push, message);
    const waiting = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (message.ok) waiting?.resolve(message);
    else waiting?.reject(new Refusal(message.error));
  }

  // A page cannot see pings, so only an unanswered request shows that a quiet link has died.
  #expectTraffic() {
    this.#after(SILENCE_MS, () => {
      this.mention("ping", {});
      this.#after(SILENCE_MS, () => this.#drop());
    });
  }

  #close() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.online = false;
    for (const { reject } of this.#waiting.values()) reject(offline());
    this.#waiting.clear();
  }

  #drop() {
    if (!this.#socket) return;
    this.#close();
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.#open());
    this.#emit("offline", null);
  }

  /**
   * @param {number} ms
   * @param {() => void} action
   */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  /**
   * @param {string} name
   * @param {unknown} detail
   */
  #emit(name, detail) {
    this.#signals.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

/** @typedef {Pushes & {online: null, offline: null, delayed: string}} Signals */
