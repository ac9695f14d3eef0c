// What the viewer can do at a served table: join, invite, leave, resign, come back, play again.

/** @import { Frame } from "../game/frames.js" */
/** @import { Feed } from "../net/feed.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Source } from "./source.js" */
import { sentence } from "../game/words.js";
import { join, leave, rematch, resign } from "../net/moves.js";
import { gamePath, navigate } from "../router.js";
import { recall } from "../storage.js";
import { fill, h, refill } from "../ui/dom.js";
import { field, icon, nameInput, openDialog } from "../ui/parts.js";
import { copyLink, linkBox } from "../ui/sharing.js";
import { createPrompt } from "./prompt.js";

const TIMEOUTS_BEFORE_ABSENT = 3;

/**
 * @param {Source} source
 * @param {Feed} feed
 * @param {() => void} goLive
 * @param {AbortSignal} signal
 */
export function createActions(source, feed, goLive, signal) {
  const prompt = createPrompt(feed, goLive, signal);
  const element = h("section", { class: "panel actions", "aria-label": "Your seat" });
  const name = nameInput(recall("name"));
  const link = location.origin + gamePath(feed.game);
  /** @type {(label: string, onclick: () => unknown, style?: string) => HTMLElement} */
  const button = (label, onclick, style) => h("button", { class: style, onclick }, label);
  const resignButton = () => button("Resign", () => confirmResignation(feed), "quiet");
  const refusal = () =>
    feed.joinRefusal && h("p", { class: "error", role: "alert" }, sentence(feed.joinRefusal));
  const invitation = () =>
    h(
      "div",
      { class: "row joined" },
      field("Invite with this link", linkBox(link)),
      button("Copy", () => copyLink(link), "quiet"),
    );
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    join(feed, name.value);
  };

  const storageWarning = () =>
    !feed.survivesReload &&
    h("p", { class: "error" }, "This browser cannot store your seat, so a reload will lose it.");

  /** @type {Record<ReturnType<typeof stageOf>, () => Child[]>} */
  const stages = {
    invited: () => [
      h(
        "form",
        { class: "row joined", onsubmit: submit },
        field("Your name", name),
        h("button", {}, "Join"),
      ),
      refusal(),
      invitation(),
    ],
    waiting: () => [invitation(), button("Leave the table", () => leave(feed), "quiet")],
    playing: () => [prompt.element, resignButton()],
    absent: () => [
      h("p", {}, "Your clock ran out three times, so the house is playing for you."),
      button("I am back", () => feed.sit()),
      resignButton(),
    ],
    displaced: () => [
      h("p", {}, "You took this seat in another window."),
      button("Play here", () => feed.sit()),
    ],
    over: () => [
      fairness(source),
      button(feed.presence?.rematch ? "Accept the rematch" : "Rematch", async () =>
        navigate(gamePath(await rematch(feed))),
      ),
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
   * @param {{yourMove: boolean, following: boolean}} viewer
   */
  function render(latest, viewer) {
    prompt.render({ turn: latest.turn + 1, ...viewer });
    const stage = stageOf(feed, latest);
    refill(element, [stage, feed.joinRefusal, feed.presence?.rematch ?? null], () => [
      ...stages[stage](),
      storageWarning(),
    ]);
  }

  return { element, render };
}

/**
 * @param {Feed} feed
 * @param {Frame} latest
 */
function stageOf({ seat, satAt, displaced, revealed }, { ending, started, seats }) {
  if (displaced) return "displaced";
  if (seat === null) return started || ending ? "watching" : "invited";
  if (revealed) return "over";
  if (ending || seats[seat].resigned) return "watching";
  if (!started) return "waiting";
  const timeouts = seats[seat].timeouts.filter((seq) => seq > satAt);
  return timeouts.length >= TIMEOUTS_BEFORE_ABSENT ? "absent" : "playing";
}

/** @param {Feed} feed */
function confirmResignation(feed) {
  const confirm = () => {
    dialog.close();
    return resign(feed);
  };
  const dialog = openDialog(
    "Resign this game?",
    h("p", {}, "You cannot win once you have resigned."),
    h(
      "div",
      { class: "row" },
      h("button", { class: "danger", onclick: confirm }, "Yes, resign"),
      h("button", { class: "quiet", onclick: () => dialog.close() }, "Play on"),
    ),
  );
}

/**
 * A player's game is checked without being asked for.
 * @param {Source} source
 */
function fairness(source) {
  const line = h("p", { class: "fairness", role: "status" }, "Checking the game…");
  source.check().then(({ outcome, firstFailure }) => {
    const { seed } = source.created;
    const dealt = source.events().some(({ type }) => type === "deck_shuffled");
    line.classList.add(outcome);
    if (firstFailure)
      fill(line, icon("cross"), `This game fails its check: ${firstFailure.detail}`);
    else if (outcome === "skipped")
      fill(
        line,
        icon("dash"),
        "Your entropy is in the log, but this page cannot check it all. Verify says why.",
      );
    else
      fill(line, icon("check"), seed || !dealt ? "Verified." : "Verified: your entropy was used.");
  });
  return line;
}
