/** @import { Tournament } from "./shapes.js" */
import { clockText, counted, dateText, sentence } from "../game/words.js";
import { createClock } from "../table/clock.js";
import { h, refill } from "../ui/dom.js";
import { badge, icon } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";
import { FORMATS, pointsText, stageText, winnersText, wonOnText } from "./words.js";

/**
 * A tournament's title, how far it has got, what it waits for, and at the end who won.
 * @param {AbortSignal} signal
 */
export function createHeading(signal) {
  const titles = h("div", { class: "titles" });
  const stage = h("strong", { class: "stage-name", role: "status" });
  const clock = createClock(signal);
  const awaited = h("span");
  const countdown = h("p", { class: "countdown" }, awaited, clock.element);
  const podium = h("div", { class: "podium-place" });
  const element = h(
    "section",
    { class: "banner" },
    titles,
    h("div", { class: "progress" }, stage, countdown),
    podium,
  );

  /** @param {Tournament} tournament */
  function render(tournament) {
    const { title, status, next_round_in, forfeit_in, heardAt, reason } = tournament;
    const facts = factsOf(tournament);
    refill(titles, [title, facts, reason], () => [
      h("h1", {}, h("bdi", {}, title)),
      h(
        "p",
        {},
        facts,
        " ",
        tournament.unlisted && badge("Unlisted", "gold"),
        " ",
        tournament.imported && badge("Imported", "gold"),
      ),
      reason && h("p", {}, `${sentence(reason)}.`),
    ]);
    const between =
      tournament.paused && !tournament.rounds.at(-1)?.pairings.some(({ points }) => !points);
    const progress = between ? `Paused after round ${tournament.round}` : stageText(tournament);
    refill(stage, progress, () => [progress]);
    const seconds = next_round_in ?? forfeit_in ?? null;
    countdown.hidden = seconds === null;
    awaited.textContent = seconds === next_round_in ? "Next round in " : "No-shows forfeit in ";
    clock.render(seconds === null ? null : heardAt + seconds * 1000);
    const decided = status === "finished" && !resultsHidden();
    refill(podium, decided, () => (decided ? podiumOf(tournament) : []));
  }

  return { element, render };
}

/** @param {Tournament} tournament */
function factsOf({ ruleset_title, seats, format, entrants, packs, clock, created_at }) {
  const facts = [
    seats > 2 ? `${ruleset_title}, ${seats} at a table` : ruleset_title,
    FORMATS[format],
    counted(entrants, "entrant"),
    packs > 1 && counted(packs, "pack"),
    format !== "arena" && clockText(clock),
    dateText(created_at),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {Tournament} tournament */
function podiumOf(tournament) {
  const steps = tournament.standings
    .filter(
      ({ withdrawn, games, forfeits }) =>
        tournament.winners?.length && !withdrawn && games > forfeits,
    )
    .slice(0, 3)
    .map(({ name, rank, points }) =>
      h(
        "li",
        { "data-rank": rank },
        icon("trophy"),
        h("bdi", { class: "name" }, name),
        h(
          "span",
          { class: "step" },
          h("b", {}, String(rank)),
          `${pointsText(points)} ${points === 1 ? "point" : "points"}`,
        ),
      ),
    );
  return [
    h("p", { class: "champion" }, winnersText(tournament)),
    h("p", { class: "won-on" }, wonOnText(tournament)),
    h("ol", { class: "podium" }, ...steps),
  ];
}
