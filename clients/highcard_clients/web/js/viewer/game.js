/** @import { Frame } from "../game/frames.js" */
/** @import { Source } from "./source.js" */
import { cardName } from "../game/cards.js";
import { endingOf, framesOf, turnsOf } from "../game/frames.js";
import { Playhead } from "../game/playhead.js";
import { matchTitle, resultText, spokenTurn } from "../game/words.js";
import { play } from "../net/moves.js";
import { createTable } from "../table/table.js";
import { h } from "../ui/dom.js";
import { announce, setTitle } from "../ui/notices.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";
import { createAbout } from "./about.js";
import { createActions } from "./actions.js";
import { createChart } from "./chart.js";
import { createControls } from "./controls.js";
import { bindKeys } from "./keys.js";
import { createTurnList } from "./turns.js";
import { createViewpoint } from "./viewpoint.js";

const TURN_MS = 1600;
const LONGEST_MOTION_MS = 1100;

/**
 * A game to watch, play or replay: these differ only in where the playhead is.
 * @param {Source} source
 * @param {number | null} linkedTurn
 * @param {AbortSignal} signal
 */
export function createGameViewer(source, linkedTurn, signal) {
  const { created, feed } = source;
  const turns = turnsOf(created);
  /** @type {Frame[]} */
  let frames = [];
  let announced = "";
  const playhead = new Playhead(TURN_MS, signal, render);
  const seek = (/** @type {number} */ step) => playhead.seek(step);
  const table = createTable(playSlot, signal);
  const viewpoint = createViewpoint(render);
  const controls = createControls(playhead, viewpoint.element);
  const about = createAbout(source, () => (playhead.following ? "" : `?turn=${playhead.index}`));
  const actions = feed && createActions(source, feed, () => seek(Infinity), signal);
  const chart = createChart(turns, seek);
  const turnList = createTurnList(seek);
  const element = h(
    "div",
    { class: "viewer" },
    h("div", { class: "stage" }, table.element, controls.element),
    h(
      "div",
      { class: "sidebar" },
      about.element,
      actions?.element,
      chart.element,
      turnList.element,
    ),
  );
  const slotKeys = Object.fromEntries([0, 1, 2].map((slot) => [slot + 1, () => playSlot(slot)]));
  bindKeys(playhead, { ...slotKeys, v: viewpoint.next }, signal);
  onResultsToggled(render, signal);

  function update() {
    const opening = frames.length === 0;
    frames = framesOf(created, source.events());
    const live = Boolean(feed) && !endingOf(source.events());
    const start = linkedTurn ?? (live || (feed?.held && !resultsHidden()) ? Infinity : 0);
    playhead.load(
      frames.map(({ time }) => time),
      live,
      opening ? start : undefined,
    );
    render();
  }

  /** The viewer's own hand, if it is their move in the live game, wherever the playhead is. */
  function handToPlay() {
    if (!feed || feed.seat === null || !playhead.live) return null;
    const { turn, started, seats } = frames[playhead.last];
    const { chosen, resigned, slots } = seats[feed.seat];
    return started && !chosen && !resigned && feed.sending?.turn !== turn + 1 ? slots : null;
  }

  /** @param {number} slot */
  function playSlot(slot) {
    const card = playhead.following && handToPlay()?.[slot];
    if (feed && card) play(feed, { turn: frames[playhead.last].turn + 1, slot, card });
  }

  function render() {
    const { index, following } = playhead;
    const [frame, latest] = [frames[index], frames[playhead.last]];
    const hand = handToPlay();
    const ownSeat = feed?.seat ?? null;
    const botsPace = following && created.bots === created.seats ? created.pace_ms : Infinity;
    table.render({
      frame,
      step: index,
      viewpoint: viewpoint.render(latest, !playhead.live || (created.open && ownSeat === null)),
      live: following,
      presence: following ? (feed?.presence ?? null) : null,
      ownSeat,
      yourMove: following && hand !== null,
      sentSlot: following && feed?.sending?.turn === frame.turn + 1 ? feed.sending.slot : null,
      motionMs: Math.min(playhead.stepMs, botsPace, LONGEST_MOTION_MS),
    });
    const title = matchTitle(latest.seats.flatMap(({ name }) => name ?? []));
    about.render(title, resultsHidden() ? "" : resultText(latest));
    actions?.render(latest, { yourMove: hand !== null, following });
    for (const part of [controls, chart, turnList]) part.element.hidden = !latest.started;
    // Even the scrubber's length would show that somebody resigned.
    const length = resultsHidden() || playhead.live ? turns : playhead.last;
    const turn = following ? Math.min(frame.turn + 1, turns) : frame.turn;
    controls.render(turn ? `Turn ${turn} of ${turns}` : "The deal", length);
    const seen = resultsHidden() ? frames.slice(0, playhead.furthest + 1) : frames;
    chart.render(seen, frame);
    turnList.render(seen, index);
    setTitle(hand ? `Your move · ${title}` : title);
    const news = spokenTurn(frame);
    const cards = hand?.flatMap((card, slot) => (card ? `${slot + 1}, ${cardName(card)}` : []));
    const move = cards && (following ? cards.join("; ") : "back to live");
    if (news !== announced) announce(move ? `${news} Your move: ${move}.` : news);
    announced = news;
  }

  return { element, update };
}
