/** @import { Asked } from "../types.js" */
/** @import { Source } from "../viewer/source.js" */
/** @import { Options } from "../viewer/viewer.js" */
/** @import { Eyes, Step } from "./steps.js" */
import { endingOf } from "../game/frames.js";
import { Playhead } from "../game/playhead.js";
import { isolated, listed, matchTitle, nameOf, resultText } from "../game/words.js";
import { prepareToSign } from "../net/identity.js";
import { play } from "../net/moves.js";
import { queryNumber, setQuery } from "../router.js";
import { verifiedNames } from "../table/plate.js";
import { h, refill } from "../ui/dom.js";
import { announce, setTitle } from "../ui/notices.js";
import { icon, openDialog } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";
import { createAbout } from "../viewer/about.js";
import { createControls } from "../viewer/controls.js";
import { bindKeys } from "../viewer/keys.js";
import { createStepList } from "../viewer/step-list.js";
import { createViewpoint } from "../viewer/viewpoint.js";
import { createChooser } from "./chooser.js";
import { createFelt } from "./felt.js";
import { Pacer } from "./pacer.js";
import { facesOf, playOf, sentenceElement } from "./pile.js";
import { scoreSheet } from "./scores.js";
import { Steps } from "./steps.js";
import { caption, choiceName, pileName, spoken, told } from "./words.js";

const STEP_MS = 900;
const MOTION_MS = 380;
// An answer that came at once would tell the others that there was no choice.
const FORCED_MS = [1200, 2200];
const STEPS_LISTED = 60;
const STEPS_SPOKEN = 8;

const KEYS = [
  ["↑ ↓", "Go to your choices; ← and → then move among them, and Enter picks"],
  ["0 … 9", "Pick the choice with that number"],
  ["L", "Show the last cards that were played"],
  ["S", "Show the score sheet"],
  ["R", "Show the rules"],
];

/**
 * A game of any ruleset but the classic one, to watch, play or replay.
 * @param {Source} source
 * @param {Options} options
 * @param {AbortSignal} signal
 */
export function createPileViewer(source, { address, createActions }, signal) {
  const { created, feed } = source;
  const linked = (/** @type {string} */ name) => (address ? queryNumber(name) : null);
  const log = new Steps();
  /** @type {Step[]} */
  let steps = [];
  /** @type {{index: number, eyes: Eyes}} */
  let shown = { index: -1, eyes: "public" };
  let spokenPrompt = 0;
  let forced = { prompt: 0, timer: 0 };
  const playhead = new Playhead(STEP_MS, signal, render);
  const pacer = new Pacer(feed?.held ? created.clock_ms : 0, signal, () => release());
  const seek = (/** @type {number} */ step) => playhead.seek(step);
  const chooser = createChooser(answer);
  const lastPile = h("span", { class: "of-pile" });
  const aids = {
    r: aid("book", "Rules", async () => (await import("../ui/rules.js")).showRulesOf(created)),
    s: aid("grid", "Scores", () => openDialog("Scores", sheetOf(steps[playhead.index]))),
    l: aid("previous", h("span", {}, "Last ", lastPile), showSwept),
  };
  const table = createFelt(chooser, Object.values(aids), signal);
  table.middle.addEventListener("click", () => pacer.skip());
  const viewpoint = createViewpoint(linked("as") ? Number(linked("as")) - 1 : null, render);
  const controls = createControls(playhead, viewpoint.element);
  const about = createAbout(source, () => (playhead.following ? "" : `?turn=${playhead.index}`));
  const actions = feed && createActions?.(source, feed, () => seek(Infinity), signal);
  const scores = h("section", { class: "panel" });
  const list = createStepList("Moves", seek);
  const element = h(
    "div",
    { class: "viewer any-game" },
    h("div", { class: "stage" }, table.element, controls.element),
    h("div", { class: "sidebar" }, about.element, actions?.element, scores, list.element),
  );
  const keys = {
    ...Object.fromEntries([..."0123456789"].map((key) => [key, () => chooser.pressDigit(key)])),
    ...Object.fromEntries(Object.entries(aids).map(([key, one]) => [key, () => one.click()])),
    v: viewpoint.next,
  };
  bindKeys(playhead, keys, signal, KEYS);
  addEventListener("keydown", enterChoices, { signal });
  onResultsToggled(render, signal);
  signal.addEventListener("abort", () => clearTimeout(forced.timer));

  /** @param {KeyboardEvent} press These keys scroll the page, unless there is a choice to make. */
  function enterChoices(press) {
    const typing = document.activeElement?.closest("dialog, select, input");
    if (!/^Arrow(Up|Down)$/.test(press.key) || typing || !playhead.following || !duePrompt())
      return;
    press.preventDefault();
    pacer.skip();
    chooser.focus();
  }

  function update() {
    const opening = steps.length === 0;
    const known = steps.length;
    steps = log.follow(source.events(), feed?.summary);
    if (source.failed) steps[steps.length - 1].ending = null;
    if (feed?.held) prepareToSign(feed.held);
    const running = Boolean(feed) && !endingOf(source.events());
    const ownLast = steps.findLastIndex(
      ({ move }) => move?.by === "player" && move.seat === feed?.seat,
    );
    // A player who has just sat down sees the deal. Their own move never waits behind others'.
    const justSeated =
      running &&
      typeof feed?.seat === "number" &&
      steps[steps.length - 1].turn < created.seats &&
      ownLast < 0;
    pacer.load(steps, opening && !justSeated ? Infinity : ownLast >= known ? ownLast : 0);
    if (!opening) return release();
    const deal = Math.max(
      0,
      steps.findIndex(({ prompts }) => prompts.some(Boolean)),
    );
    release(linked("turn") ?? (running || (feed?.held && !resultsHidden()) ? Infinity : deal));
  }

  /** @param {number} [place] Give the playhead as many steps as the pacer has let out. */
  function release(place) {
    const live = Boolean(feed) && (pacer.behind || !endingOf(source.events()));
    const times = steps.slice(0, pacer.index + 1).map(({ time }) => time);
    playhead.load(times, live, live && !steps[pacer.index].started ? Infinity : place);
    render();
  }

  /** The prompt that the server has open for us, whatever step is on show. */
  function ownPrompt() {
    const { prompts, seats } = steps[steps.length - 1];
    const seat = feed?.seat ?? null;
    return (seat !== null && !seats[seat].resigned && prompts[seat]) || null;
  }

  function duePrompt() {
    const prompt = ownPrompt();
    return prompt && feed?.sending?.prompt !== prompt.seq ? prompt : null;
  }

  /**
   * @param {Asked} prompt
   * @param {string[]} choice
   */
  function answer(prompt, choice) {
    if (feed && prompt.seq === duePrompt()?.seq) play(feed, { prompt: prompt.seq, choice });
  }

  /** @param {Asked | null} prompt Once only, so that a refusal is not asked for again and again. */
  function answerIfForced(prompt) {
    const { choices = [], count } = prompt ?? {};
    if (!prompt || prompt.seq === forced.prompt || choices.length !== count) return;
    const pause = FORCED_MS[0] + Math.random() * (FORCED_MS[1] - FORCED_MS[0]);
    forced = { prompt: prompt.seq, timer: setTimeout(() => answer(prompt, choices), pause) };
  }

  /** @param {Step} step */
  function sheetOf(step) {
    return scoreSheet(step, Boolean(created.lowest_wins));
  }

  function showSwept() {
    const step = steps[playhead.index];
    if (!step.swept) return;
    const { source: pile, target } = step.swept;
    const cards = facesOf(pile, shown.eyes).map((placed) => playOf(step, placed));
    const fate =
      target.seat === undefined
        ? `Now in ${pileName(step, target)}`
        : `Taken by ${nameOf(step, target.seat)}`;
    openDialog(
      `Last ${pile.name}`,
      h("div", { class: "laid-out with-names" }, ...cards),
      h("p", {}, `${fate}.`),
    );
  }

  function render() {
    const { index, following, live, last } = playhead;
    const [step, latest] = [steps[index], steps[last]];
    const ownSeat = feed?.seat ?? null;
    const allKnown = (!live && (feed?.revealed ?? true)) || (created.open && ownSeat === null);
    const chosenSeat = viewpoint.render(latest, allKnown);
    /** @type {Eyes} */
    const eyes = allKnown ? (chosenSeat ?? "all") : (ownSeat ?? "public");
    const due = duePrompt();
    // Others may still be answering the turn in which we are asked.
    const reached =
      due && ownSeat !== null && latest.prompts[ownSeat]?.seq === due.seq ? due : null;
    const prompt = following ? reached : null;
    const sending = Boolean(ownPrompt()) && !due;
    const nearest = chosenSeat ?? ownSeat ?? 0;
    const advanced = following
      ? index > shown.index && shown.index >= 0
      : index === shown.index + 1;
    table.render({
      frame: step,
      eyes,
      nearest,
      live: following,
      presence: following ? (feed?.presence ?? null) : null,
      ownSeat,
      yourMove: Boolean(prompt),
      sending: following && sending,
      verified: verifiedNames(feed),
      prompt,
      sent: following && sending ? (feed?.sending?.choice ?? []) : choiceMade(index, nearest, eyes),
      status: following && sending ? sendingText() : awaitedText(step, following ? ownSeat : null),
      caption: caption(step, steps[index - 1]),
      motionMs: advanced ? Math.min(MOTION_MS, playhead.stepMs / 2) : 0,
    });
    speak(index, eyes, prompt);
    shown = { index, eyes };
    answerIfForced(reached);
    lastPile.textContent = step.swept?.source.name ?? "";
    aids.l.hidden = !step.swept;
    aids.s.hidden = !step.started;
    const title = `${isolated(created.title ?? "")}: ${matchTitle(latest.seats.flatMap(({ name }) => name ?? []))}`;
    about.render(title, resultsHidden() ? "" : resultText(latest));
    actions?.render(latest, { yourMove: Boolean(reached), following, sending });
    for (const part of [controls.element, scores, list.element]) part.hidden = !latest.started;
    controls.render(
      live || resultsHidden() ? `Step ${index}` : `Step ${index} of ${last}`,
      last + Number(live),
    );
    refill(scores, [step.sheet.length, step.started], () => [h("h2", {}, "Scores"), sheetOf(step)]);
    list.render(rowsAround(index, resultsHidden() ? playhead.furthest : last, eyes), index);
    const awaited = live ? awaitedText(latest, ownSeat) : "";
    setTitle([due ? "Your move" : awaited, title].filter(Boolean).join(" · "));
    if (address)
      setQuery({
        turn: following || (!live && index === last && feed?.held) ? null : index,
        as: chosenSeat === null ? null : chosenSeat + 1,
      });
  }

  const sendingText = () =>
    feed?.connection.online ? "Sending your move…" : "Offline: your move will be sent";

  /**
   * What a seat has chosen in a turn that still waits for others.
   * @param {number} index
   * @param {number} seat
   * @param {Eyes} eyes
   */
  function choiceMade(index, seat, eyes) {
    if (!steps[index].seats[seat].chosen || (eyes !== "all" && eyes !== seat)) return [];
    return steps.findLast(({ move }, i) => i <= index && move?.seat === seat)?.move?.choice ?? [];
  }

  /**
   * @param {number} index
   * @param {number} last
   * @param {Eyes} eyes
   */
  function rowsAround(index, last, eyes) {
    const first = Math.max(0, index - STEPS_LISTED);
    return steps.slice(first, Math.min(last, index + STEPS_LISTED) + 1).map((step, i) => ({
      step: first + i,
      state: [
        eyes,
        step.started,
        step.remarks.length,
        step.transfers.length,
        feed?.revealed,
        step.seats[0].name,
      ],
      cells: () => [
        h("span", { class: "number" }, String(first + i)),
        h("span", { class: "told" }, ...told(step, eyes).map(sentenceElement)),
      ],
    }));
  }

  /**
   * @param {number} index
   * @param {Eyes} eyes
   * @param {Asked | null} prompt
   */
  function speak(index, eyes, prompt) {
    const asks = prompt && prompt.seq !== spokenPrompt;
    if (index === shown.index && !asks) return;
    const caughtUp = playhead.following && shown.index >= 0;
    const first = caughtUp ? Math.max(shown.index + 1, index - STEPS_SPOKEN) : index;
    const news = steps
      .slice(Math.min(first, index), index + 1)
      .map((step) => spoken(told(step, eyes)));
    const choices = prompt?.choices?.map(choiceName).join(", ");
    announce([...news, asks ? `Your move. ${prompt.text}: ${choices}.` : ""].join(" ").trim());
    spokenPrompt = prompt?.seq ?? spokenPrompt;
  }

  return { element, update };
}

/**
 * @param {Step} step
 * @param {number | null} except
 */
function awaitedText(step, except) {
  const seats = step.prompts.flatMap((prompt, seat) => (prompt && seat !== except ? seat : []));
  if (seats.length > 2) return `${seats.length} players to move`;
  return seats.length > 0 ? `${listed(seats.map((seat) => nameOf(step, seat)))} to move` : "";
}

/** @type {(name: string, label: string | Node, onclick: () => unknown) => HTMLElement} */
const aid = (name, label, onclick) => h("button", { class: "aid", onclick }, icon(name), label);
