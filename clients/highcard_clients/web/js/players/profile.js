/** @import { Child } from "../ui/dom.js" */
/** @import { PlayedGame, Profile, Results, Titles } from "./shapes.js" */
import { counted, dateText, isolated, signed } from "../game/words.js";
import { isClassic } from "../net/rulesets.js";
import { gamePath } from "../router.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/parts.js";
import {
  PLAY_EXPLAINED,
  figuresTable,
  playFigure,
  playerLink,
  profilePath,
  ratingText,
  recordText,
} from "./figures.js";
import { ratingChart } from "./rating-chart.js";

const OUTCOMES = { win: "Won", tie: "Tied", loss: "Lost" };

/**
 * @param {Profile} profile
 * @param {Titles} titleOf
 * @param {boolean} hidden Whether to keep back all that tells how a game went.
 */
export function profileView(profile, titleOf, hidden) {
  const title = h(
    "div",
    { class: "row" },
    h("h1", {}, h("bdi", {}, profile.name)),
    profile.provisional && profile.games > 0 && !hidden && badge("Provisional", "warn"),
  );
  const tabs = profile.ratings.map((one) =>
    h(
      "a",
      {
        class: one.ruleset === profile.ruleset ? "button" : "button quiet",
        href: profilePath(profile.name, one.ruleset),
        "aria-current": one.ruleset === profile.ruleset && "page",
      },
      h("bdi", {}, titleOf(one.ruleset)),
      one.games > 0 && !hidden && ` ${ratingText(one)}`,
    ),
  );
  const rulesets =
    tabs.length > 0 && h("nav", { class: "row rulesets", "aria-label": "Games" }, ...tabs);
  const games = profile.recent.map((game) => gameRow(game, hidden));
  const recent = section(
    "Recent games",
    games.length > 0 ? h("ol", { class: "recent" }, ...games) : none("No game has ended yet."),
  );
  const key = h("p", { class: "muted" }, "Name held by the key ", h("code", {}, profile.key));
  const handover = profile.changed_hands.at(-1);
  const newHolder =
    handover &&
    h(
      "p",
      {},
      badge("Changed hands", "warn"),
      ` Another key has held this name since ${dateText(handover.at)}.`,
      " Earlier games under it may have been someone else's.",
    );
  if (hidden)
    return [
      title,
      newHolder,
      rulesets,
      h("p", { class: "empty" }, "Results are hidden."),
      recent,
      key,
    ];

  const chart =
    profile.history.length > 1
      ? ratingChart(profile.history)
      : none("The chart starts with the second rated game.");
  const rivals = against("Head to head", "Opponent", profile.head_to_head, (name) =>
    playerLink(name, profile.ruleset),
  );
  const bots = against("Against the server's bots", "Bot", profile.against_bots, String);
  return [
    title,
    newHolder,
    rulesets,
    headline(profile),
    h("div", { class: "halves" }, h("div", {}, section("Rating", chart), rivals, bots), recent),
    isClassic(profile) && h("p", { class: "muted" }, PLAY_EXPLAINED),
    key,
  ];
}

/** @param {Profile} profile */
function headline(profile) {
  const [low, high] = profile.rating_interval;
  /** @type {[string, Child, string][]} */
  const figures = [
    profile.games > 0
      ? ["Rating", ratingText(profile), `likely ${low} to ${high}`]
      : ["Rating", "–", "play others who hold their names"],
    ["Won–tied–lost", recordText(profile), counted(profile.games, "rated game")],
  ];
  if (isClassic(profile))
    figures.push(["Play", playFigure(profile) ?? "–", "points a game, beyond the cards"]);
  const tiles = figures.map(([name, value, remark]) =>
    h(
      "div",
      { class: "panel" },
      h("dt", {}, name),
      h("dd", { class: "figure" }, value),
      h("dd", { class: "muted" }, remark),
    ),
  );
  return h("dl", { class: "headline" }, ...tiles);
}

/**
 * @param {string} title
 * @param {string} who
 * @param {Results[]} rows
 * @param {(name: string) => Child} named
 */
function against(title, who, rows, named) {
  if (rows.length === 0) return section(title, none("No such game yet."));
  const table = figuresTable(
    title,
    [
      [who, "who"],
      ["Won–tied–lost", "number"],
      ["Play", "number"],
    ],
    rows.map((row) => [named(row.name), recordText(row), playFigure(row)]),
  );
  return section(title, table);
}

/**
 * @param {PlayedGame} game
 * @param {boolean} hidden
 */
function gameRow(game, hidden) {
  const { id, ended_at, outcome, play, opponents, rating } = game;
  const names = opponents.map(({ name, bot }) => `${isolated(name)}${bot ? " (bot)" : ""}`);
  const details = [dateText(ended_at), rating === null ? "unrated" : "rated"];
  const row = h(
    "a",
    { href: gamePath(id) },
    h("b", { class: "name" }, `vs ${names.join(", ")}`),
    h("span", { class: !hidden && outcome }, !hidden && resultText(game)),
    h("span", { class: "muted" }, details.join(" · ")),
    h("span", { class: "muted" }, !hidden && play !== null && `play ${signed(play, 1)}`),
  );
  return h("li", {}, row);
}

/** @param {PlayedGame} game */
function resultText({ outcome, score, resigned, opponents }) {
  if (resigned) return "Resigned";
  if (opponents.every((other) => other.resigned)) return "Won by resignation";
  const scores = opponents.length === 1 ? `${score}–${opponents[0].score}` : `with ${score}`;
  return `${OUTCOMES[outcome]} ${scores}`;
}

/**
 * @param {string} title
 * @param {Child} content
 */
const section = (title, content) => h("section", { class: "panel" }, h("h2", {}, title), content);

/** @param {string} text */
const none = (text) => h("p", { class: "muted" }, text);
