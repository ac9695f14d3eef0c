/** @import { Frame } from "../game/frames.js" */
/** @import { Source } from "./source.js" */
/** @import { Options } from "./viewer.js" */
import { cardName } from "../game/cards.js";
import { endingOf, framesOf, turnsOf } from "../game/frames.js";
import { Playhead } from "../game/playhead.js";
import { matchTitle, resultText, spokenTurn } from "../game/words.js";
import { handToPlay, play } from "../net/moves.js";
import { queryNumber, setQuery } from "../router.js";
import { verifiedNames } from "../table/plate.js";
import { createTable } from "../table/table.js";
import { fill, h } from "../ui/dom.js";
import { announce, setTitle } from "../ui/notices.js";
import { icon, loadStyles } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";
import { createAbout } from "./about.js";
import { createChart } from "./chart.js";
import { createControls } from "./controls.js";
import { bindKeys } from "./keys.js";
import { createTurnList } from "./turns.js";
import { createUnseen } from "./unseen.js";
import { createViewpoint } from "./viewpoint.js";

const TURN_MS = 1600;
const LONGEST_MOTION_MS = 1100;

const KEYS = [
  ["1 2 3", "Play the card in that slot"],
  ["U", "Show or hide the unseen cards"],
  ["S", "Go to the next big swing of an ended game"],
  ["T", "Try another card, or go back to the real game"],
];

/**
 * A classic game to watch, play or replay: these differ only in where the playhead is.
 * @param {Source} source
 * @param {Options} options
 * @param {AbortSignal} signal
 */
export function createGameViewer(source, { address, createActions }, signal) {
  const { created, feed } = source;
  const turns = turnsOf(created);
  const linked = (/** @type {string} */ name) => (address ? queryNumber(name) : null);
  /** @type {Frame[]} */
  let played = [];
  /** @type {ReturnType<typeof import("../review/analysis.js").createAnalysis> | undefined} */
  let analysis;
  let analysing = false;
  let announced = "";
  const playhead = new Playhead(TURN_MS, signal, render);
  const seek = (/** @type {number} */ step) => playhead.seek(step);
  const unseen = createUnseen(created.packs, render);
  const table = createTable(pickSlot, [unseen.toggle, rulesButton()], signal);
  const viewpoint = createViewpoint(linked("as") ? Number(linked("as")) - 1 : null, render);
  const controls = createControls(playhead, viewpoint.element);
  const about = createAbout(source, () => (playhead.following ? "" : `?turn=${playhead.index}`));
  const actions = feed && createActions?.(source, feed, () => seek(Infinity), signal);
  const reviewed = h("div", { class: "analysis" });
  const chart = createChart(turns, seek);
  const turnList = createTurnList(seek);
  const facts = h("div", { class: "column" }, about.element, actions?.element, reviewed);
  const progress = h("div", { class: "column" }, unseen.element, chart.element, turnList.element);
  const element = h(
    "div",
    { class: "viewer" },
    h("div", { class: "stage" }, table.element, controls.element),
    h("div", { class: "sidebar" }, facts, progress),
  );
  const keys = {
    ...Object.fromEntries([0, 1, 2].map((slot) => [slot + 1, () => pickSlot(slot)])),
    v: viewpoint.next,
    u: () => unseen.toggle.click(),
    s: () => analysis?.nextSwing(),
    t: () => analysis?.toggleWhatIf(),
  };
  bindKeys(playhead, keys, signal, KEYS);
  onResultsToggled(render, signal);

  function update() {
    const opening = played.length === 0;
    played = framesOf(created, source.events(), feed?.summary);
    const latest = played[played.length - 1];
    if (source.failed) latest.ending = null;
    const live = Boolean(feed) && !endingOf(source.events());
    const start = linked("turn") ?? (live || (feed?.held && !resultsHidden()) ? Infinity : 0);
    const place = live && !latest.started ? Infinity : opening ? start : undefined;
    playhead.load(
      played.map(({ time }) => time),
      live,
      place,
    );
    if (latest.ending && latest.turn > 0 && (feed?.revealed ?? true)) analyse();
    render();
  }

  async function analyse() {
    if (analysing) return;
    analysing = true;
    const [loaded] = await Promise.all([import("../review/analysis.js"), loadStyles("review")]);
    if (signal.aborted) return;
    analysis = loaded.createAnalysis(source, played, playhead, render, signal);
    fill(reviewed, analysis.element);
    render();
  }

  /** @param {number} slot */
  function pickSlot(slot) {
    if (analysis?.whatIf) return analysis.whatIf.pick(slot);
    const latest = played[playhead.last];
    const card = feed && playhead.following && handToPlay(feed, latest)?.[slot];
    if (card) play(feed, { turn: latest.turn + 1, slot, card });
  }

  function render() {
    const { index, following, live } = playhead;
    const latest = played[playhead.last];
    const hand = feed && live ? handToPlay(feed, latest) : null;
    const allKnown = !live || (created.open && feed?.seat === null);
    const chosenSeat = viewpoint.render(latest, allKnown);
    analysis?.render(chosenSeat);
    const whatIf = analysis?.whatIf;
    const frames = whatIf?.frames ?? played;
    const frame = frames[index];
    const sending = feed?.sending?.turn === latest.turn + 1 && live ? feed.sending : null;
    const botsPace = following && created.bots === created.seats ? created.pace_ms : Infinity;
    table.render({
      frame,
      step: index,
      viewpoint: whatIf ? null : chosenSeat,
      live: following,
      presence: following ? (feed?.presence ?? null) : null,
      ownSeat: whatIf?.seat ?? feed?.seat ?? null,
      yourMove: whatIf ? Boolean(frames[index + 1]?.outcome) : following && hand !== null,
      sentSlot: following ? (sending?.slot ?? null) : null,
      verified: verifiedNames(feed),
      motionMs: Math.min(playhead.stepMs, botsPace, LONGEST_MOTION_MS),
    });
    const title = matchTitle(latest.seats.flatMap(({ name }) => name ?? []));
    about.render(title, resultsHidden() ? "" : resultText(latest));
    const unanswered = Boolean(sending) && !latest.seats[feed?.seat ?? 0].chosen;
    actions?.render(latest, { yourMove: hand !== null, following, sending: unanswered });
    unseen.render(frames.slice(0, index + 1), chosenSeat);
    for (const part of [controls, chart, turnList]) part.element.hidden = !latest.started;
    // Even the scrubber's length would show that somebody resigned.
    const length = resultsHidden() || live ? turns : playhead.last;
    const turn = following ? Math.min(frame.turn + 1, turns) : frame.turn;
    controls.render(turn ? `Turn ${turn} of ${turns}` : "The deal", length);
    const seen = resultsHidden() ? frames.slice(0, playhead.furthest + 1) : frames;
    const review = whatIf ? null : (analysis?.review ?? null);
    chart.render(seen, frame, { review, focus: chosenSeat, real: whatIf ? played : null });
    turnList.render(seen, index, review?.swings.map((swing) => swing.turn) ?? []);
    setTitle(hand ? `Your move · ${title}` : title);
    const usual = following || (index === 0 && !live && !feed?.held);
    if (address)
      setQuery({ turn: usual ? null : index, as: chosenSeat === null ? null : chosenSeat + 1 });
    speak(frame, hand, following);
  }

  /**
   * @param {Frame} frame
   * @param {(string | null)[] | null} hand
   * @param {boolean} following
   */
  function speak(frame, hand, following) {
    const news = (frame.imagined ? "What if. " : "") + spokenTurn(frame);
    const cards = hand?.flatMap((card, slot) => (card ? `${slot + 1}, ${cardName(card)}` : []));
    const move = cards && (following ? cards.join("; ") : "back to live");
    if (news !== announced) announce(move ? `${news} Your move: ${move}.` : news);
    announced = news;
  }

  return { element, update };
}

function rulesButton() {
  const onclick = async () => (await import("../ui/rules.js")).showRules();
  return h("button", { class: "aid", onclick }, icon("book"), "Rules");
}
