// What the viewer can do at a served table: join, invite, leave, resign, come back, play again.

/** @import { Frame } from "../game/frames.js" */
/** @import { Feed } from "../net/feed.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Source } from "./source.js" */
import { counted, listed, sentence } from "../game/words.js";
import { join, leave, rematch, reopen, resign } from "../net/moves.js";
import { isClassic } from "../net/rulesets.js";
import { gamePath, navigate } from "../router.js";
import { createClock } from "../table/clock.js";
import { h, refill } from "../ui/dom.js";
import { createNameField } from "../ui/name-field.js";
import { confirmFirst } from "../ui/parts.js";
import { linkTo, linkToShare } from "../ui/sharing.js";
import { createPrompt } from "./prompt.js";
import { loadReports } from "./source.js";

const NOBODY_CAME_MS = 10_000;

/**
 * @param {Source} source
 * @param {Feed} feed
 * @param {() => void} goLive
 * @param {AbortSignal} signal
 */
export function createActions(source, feed, goLive, signal) {
  const prompt = createPrompt(feed, goLive, signal);
  const element = h("section", { class: "panel actions", "aria-label": "Your seat" });
  const name = createNameField(feed.connection, signal);
  const expiry = createClock(signal);
  const closing = h(
    "p",
    { class: "muted expiry" },
    "This table closes in ",
    expiry.element,
    " unless it fills.",
  );
  /** @type {HTMLDialogElement | undefined} */
  let question;
  /** @type {HTMLElement | undefined} */
  let verdict;
  const link = linkTo(gamePath(feed.game));
  /** @type {(label: string, onclick: () => unknown, style?: string) => HTMLElement} */
  const button = (label, onclick, style) => h("button", { class: style, onclick }, label);
  const resignButton = () => button("Resign", () => (question = confirmResignation(feed)), "quiet");
  const refusal = () =>
    feed.joinRefusal && h("p", { class: "error", role: "alert" }, sentence(feed.joinRefusal));
  const invitation = (open = false) => linkToShare("Invite with this link", link, open);
  const keptFor = () => h("p", {}, `The seats are kept for ${listed(feed.reservedFor)}.`);
  /** @type {(label: string, table: () => Promise<string>) => HTMLElement} */
  const moveOn = (label, table) => button(label, async () => navigate(gamePath(await table())));
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    join(feed, name.value());
  };

  const nobodyCame = h("p", { role: "status" });
  const botInstead = moveOn("Play a bot instead", async () => {
    const { playBots } = await import("../lobby/starting.js");
    const game = await playBots(
      feed.connection,
      feed.summary?.ruleset ?? "",
      feed.held?.name ?? "",
      signal,
    );
    await leave(feed);
    return game;
  });
  botInstead.hidden = true;
  const patience = setTimeout(() => {
    nobodyCame.textContent = "Nobody else has come yet. You can go on waiting, or play now.";
    botInstead.hidden = false;
  }, NOBODY_CAME_MS);
  signal.addEventListener("abort", () => clearTimeout(patience));

  function botOffer() {
    if (feed.reservedFor.length > 0 || feed.presence?.tournament || !isHost(feed)) return [];
    const sought = feed.held?.sought;
    // The classic game's record has no way to give a person's seat to a bot.
    if (isClassic(feed.summary)) return sought ? [nobodyCame, botInstead] : [];
    return [sought && nobodyCame, fillButton];
  }

  const fillButton = button("", () => feed.request("fill"));
  const storageWarning = () =>
    !feed.survivesReload &&
    h("p", { class: "error" }, "This browser cannot store your seat, so a reload will lose it.");

  /** @type {Record<ReturnType<typeof stageOf>, () => Child[]>} */
  const stages = {
    invited: () => [
      h("strong", {}, "Join this game of ", h("bdi", {}, feed.summary?.title)),
      h("form", { class: "row joined", onsubmit: submit }, name.field, h("button", {}, "Join")),
      name.standing,
      refusal(),
      isDeserted(feed) && h("p", {}, "Nobody is at this table now, so you may have to wait."),
      invitation(),
      closing,
    ],
    reserved: () => [keptFor(), refusal(), closing],
    waiting: () => [
      feed.reservedFor.length > 0 ? keptFor() : invitation(true),
      closing,
      ...botOffer(),
      !feed.presence?.tournament && button("Leave the table", () => leave(feed), "quiet"),
    ],
    expired: () => [
      h("p", {}, "This table closed before it filled."),
      feed.held?.rematchOf
        ? h(
            "a",
            { class: "button", href: gamePath(feed.held.rematchOf) },
            "Go back to offer it again",
          )
        : !feed.held?.tournament && moveOn("Open a new table", () => reopen(feed, signal)),
    ],
    playing: () => [prompt.element, resignButton()],
    absent: () => [
      h(
        "p",
        {},
        `Your clock ran out three times, so ${isClassic(feed.summary) ? "your highest card is played" : "your moves are made"} for you.`,
      ),
      button("I am back", () => feed.sit(), "take-seat"),
      resignButton(),
    ],
    displaced: () => [
      h("p", {}, "You took this seat in another window."),
      button("Play here", () => feed.sit(), "take-seat"),
    ],
    over: () => [
      (verdict ??= fairness(source)),
      !feed.held?.tournament &&
        moveOn(feed.presence?.rematch ? "Accept the rematch" : "Rematch", () => rematch(feed)),
    ],
    watching: () => {
      const next = feed.presence?.rematch;
      return [
        refusal(),
        next && h("a", { class: "button", href: gamePath(next) }, "Watch the rematch"),
      ];
    },
  };

  /**
   * @param {Frame} latest
   * @param {{yourMove: boolean, following: boolean, sending: boolean}} viewer
   */
  function render(latest, viewer) {
    const { presence } = feed;
    prompt.render({ turn: latest.turn + 1, ...viewer });
    const free = latest.seats.filter(({ name: taken }) => taken === null).length;
    fillButton.textContent = `Start with ${counted(free, "bot")}`;
    closing.hidden = !presence?.expires_in;
    expiry.render(presence?.expires_in ? presence.heardAt + presence.expires_in * 1000 : null);
    const stage = stageOf(feed, latest);
    if (stage !== "playing" && stage !== "absent") question?.close();
    const news = [feed.joinRefusal, presence?.rematch, presence?.tournament, feed.reservedFor];
    refill(
      element,
      [
        stage,
        ...news,
        stage === "invited" && isDeserted(feed),
        stage === "waiting" && isHost(feed),
      ],
      () => [...stages[stage](), storageWarning()],
    );
  }

  return { element, render };
}

/**
 * @param {Feed} feed
 * @param {Frame} latest
 */
function stageOf(feed, { ending, started, seats }) {
  const { seat, displaced } = feed;
  if (ending && feed.revealed && (seat !== null || displaced)) return started ? "over" : "expired";
  if (ending) return "watching";
  if (displaced) return "displaced";
  if (seat === null && !started) return feed.reservedFor.length > 0 ? "reserved" : "invited";
  if (seat === null || seats[seat].resigned) return "watching";
  if (!started) return "waiting";
  return feed.presence?.absent?.includes(seat) ? "absent" : "playing";
}

/** @param {Feed} feed Whether ours is the player who has waited longest. */
function isHost({ events, seat }) {
  /** @type {Set<number>} */
  const waiting = new Set();
  for (const event of events) {
    if (event.type === "player_joined" && !event.bot) waiting.add(event.seat);
    if (event.type === "player_left") waiting.delete(event.seat);
  }
  return [...waiting][0] === seat;
}

/** @param {Feed} feed Whether the table needs more people than us, and has none. */
function isDeserted({ summary, presence }) {
  const bots = summary?.players.flatMap(({ seat, bot }) => (bot ? seat : [])) ?? [];
  const forPeople = (summary?.seats ?? 0) - bots.length;
  return forPeople > 1 && Boolean(presence?.connected.every((seat) => bots.includes(seat)));
}

/** @param {Feed} feed */
const confirmResignation = (feed) =>
  confirmFirst(
    "Resign this game?",
    "You cannot win once you have resigned.",
    ["Yes, resign", "Play on"],
    () => resign(feed),
  );

/**
 * A player's game is checked without being asked for.
 * @param {Source} source
 */
function fairness(source) {
  const place = h("div", {}, h("p", { class: "muted" }, "Checking the game…"));
  loadReports().then(({ verdictLine }) => place.replaceChildren(verdictLine(source)));
  return place;
}
