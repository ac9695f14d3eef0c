/** @import { Created, Ruleset } from "../types.js" */
import { optionName } from "../game/words.js";
import { loadRulesets } from "../net/rulesets.js";
import { h } from "./dom.js";
import { openDialog } from "./parts.js";

const STEPS = [
  "Everyone holds three cards. An ace is worth 15 points, a picture card 10, and any other card " +
    "its number. Suits do not matter.",
  "Each turn, everyone picks a card in secret, and then all are shown.",
  "The card worth the most takes the points of them all. If two share the most, as a king and a " +
    "ten do, nobody scores.",
  "Everyone draws a new card, for as long as the deck lasts.",
  "When a player runs out of cards, the highest score wins. Two players and one pack of 52 cards " +
    "make 26 turns.",
];
const NOTES = [
  [
    "The clock. ",
    "If your time runs out, your highest card is played for you. After three such turns in a " +
      "row, the table stops waiting for you until you come back.",
  ],
  ["Resigning. ", "Your cards are played for you, and you cannot win."],
  [
    "A tip. ",
    "A card that loses gives its points away. Throw low cards when you expect to lose, and keep " +
      "high ones to catch the others' tens.",
  ],
];

export function showRules() {
  openDialog(
    "How to play",
    h("ol", { class: "rules" }, ...STEPS.map((step) => h("li", {}, step))),
    ...NOTES.map(([topic, text]) => h("p", { class: "muted" }, h("strong", {}, topic), text)),
  );
}

/**
 * A ruleset's own text, and what each option is at this table.
 * @param {Pick<Created, "ruleset" | "ruleset_version" | "title" | "options">} game
 */
export async function showRulesOf({ ruleset: name, ruleset_version, title, options = {} }) {
  /** @type {Ruleset[] | null} */
  const known = await loadRulesets().catch(() => null);
  const ruleset = known?.find((one) => one.name === name && one.version === ruleset_version);
  const missing = known
    ? "This server does not have the rules that this game was played by."
    : "The rules cannot be fetched while the server is out of reach.";
  const paragraphs = (ruleset?.text ?? missing).split(/\n\s*\n/).map((text) => h("p", {}, text));
  // The log sorts them, and the author's order reads better.
  const chosen = Object.entries({ ...ruleset?.options, ...options }).filter(
    ([key]) => key in options,
  );
  const settings = chosen.flatMap(([key, value]) => [
    h("dt", {}, ruleset?.options[key]?.help || optionName(key)),
    h("dd", {}, typeof value === "boolean" ? (value ? "Yes" : "No") : String(value)),
  ]);
  openDialog(
    `How to play ${title}`,
    ...paragraphs,
    settings.length > 0 && h("h3", {}, "At this table"),
    settings.length > 0 && h("dl", { class: "settings" }, ...settings),
  );
}
