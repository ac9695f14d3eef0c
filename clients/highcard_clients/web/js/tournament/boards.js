/** @import { Frame } from "../game/frames.js" */
/** @import { Connection } from "../net/connection.js" */
/** @import { Pairing, Tournament } from "./shapes.js" */
import { isolated } from "../game/words.js";
import { glance } from "../net/glances.js";
import { gamePath, queryNumber, setQuery } from "../router.js";
import { arrange, h, refill, set } from "../ui/dom.js";
import { iconButton } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";
import { boardContents } from "./board.js";
import { isUnderWay } from "./words.js";

// A connection may follow a hundred games, and a round may have 128.
const GAMES_FOLLOWED = 80;

/**
 * @typedef {object} Board
 * @property {HTMLElement} element
 * @property {Pairing} pairing
 * @property {Frame} [frame]
 * @property {boolean} [inView]
 * @property {AbortController | null} [following]
 */

/**
 * Every table of a round, by default the present one. Those that are in view move with their games.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function createBoards(connection, signal) {
  let chosen = queryNumber("round");
  /** @type {[Tournament, string | undefined]} */
  let latest;
  let shown = 0;
  /** @type {Map<string, Board>} */
  let boards = new Map();
  const title = h("h2");
  const earlier = iconButton("previous", "Earlier round", () => choose(shown - 1));
  const later = iconButton("next", "Later round", () => choose(shown + 1));
  const grid = h("div", { class: "boards" });
  const bye = h("p", { class: "hint" });
  const heading = h(
    "div",
    { class: "heading" },
    title,
    h("div", { class: "row rounds" }, earlier, later),
  );
  const element = h(
    "section",
    { class: "stack round", "aria-label": "Tables" },
    heading,
    grid,
    bye,
  );
  const sight = new IntersectionObserver((changes) => {
    const inView = new Map(changes.map(({ target, isIntersecting }) => [target, isIntersecting]));
    for (const board of boards.values()) board.inView = inView.get(board.element) ?? board.inView;
    followThoseInView();
  });
  signal.addEventListener("abort", () => sight.disconnect());

  /** @param {number} round */
  function choose(round) {
    chosen = round >= latest[0].rounds.length ? null : Math.max(1, round);
    setQuery({ round: chosen });
    render(...latest);
  }

  /**
   * @param {Tournament} tournament
   * @param {string | undefined} own
   */
  function render(tournament, own) {
    latest = [tournament, own];
    const { rounds } = tournament;
    const round = rounds.find((each) => each.round === chosen) ?? rounds.at(-1);
    element.hidden = !round;
    if (!round) return;
    shown = round.round;
    title.textContent = `Round ${shown}`;
    set(earlier, { "aria-disabled": String(shown === 1) });
    set(later, { "aria-disabled": String(round === rounds.at(-1)) });
    bye.textContent = round.bye ? `${isolated(round.bye)} has the bye.` : "";
    const isOwn = (/** @type {Pairing} */ { names }) => Number(names.includes(own ?? ""));
    const entries = round.pairings.map((pairing, index) => {
      const key = `${shown} ${index}`;
      const board = boards.get(key) ?? { element: h("a", { class: "board" }), pairing };
      if (!boards.has(key)) sight.observe(board.element);
      board.pairing = pairing;
      set(board.element, { "aria-current": isOwn(pairing) > 0 && "true" });
      return /** @type {const} */ ([key, board]);
    });
    // The order of a Swiss round's tables shows who leads.
    if (resultsHidden())
      entries.sort(([, a], [, b]) => a.pairing.names[0].localeCompare(b.pairing.names[0]));
    entries.sort(([, a], [, b]) => isOwn(b.pairing) - isOwn(a.pairing));
    const before = boards;
    boards = new Map(entries);
    for (const [key, board] of before) {
      if (boards.has(key)) continue;
      sight.unobserve(board.element);
      unfollow(board);
    }
    arrange(
      grid,
      entries.map(([, board]) => board.element),
    );
    set(grid, { "data-crowded": entries.length > 12 });
    boards.forEach(draw);
    followThoseInView();
  }

  /** @param {Board} board */
  function draw({ element: link, pairing, frame }) {
    const viewable = pairing.game && (isUnderWay(pairing) || pairing.scores);
    set(link, { href: viewable && gamePath(pairing.game ?? ""), "data-status": pairing.status });
    const { packs } = latest[0];
    refill(link, [pairing, frame, resultsHidden()], () =>
      boardContents(pairing, frame, 26 * packs),
    );
  }

  function followThoseInView() {
    const all = [...boards.values()];
    const wanted = all
      .filter((board) => isUnderWay(board.pairing) && (board.inView || board.following))
      .sort((a, b) => Number(b.inView) - Number(a.inView))
      .slice(0, GAMES_FOLLOWED);
    for (const board of all) if (!wanted.includes(board)) unfollow(board);
    for (const board of wanted.filter(({ following }) => !following)) {
      board.following = new AbortController();
      const until = AbortSignal.any([signal, board.following.signal]);
      glance(connection, board.pairing.game ?? "", until, (_, frame) => {
        board.frame = frame;
        draw(board);
      });
    }
  }

  return { element, render };
}

/** @param {Board} board */
function unfollow(board) {
  board.following?.abort();
  board.following = null;
}
