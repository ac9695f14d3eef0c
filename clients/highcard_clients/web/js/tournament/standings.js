/** @import { Standing, Tournament } from "./shapes.js" */
import { sentence, signed } from "../game/words.js";
import { arrange, h, refill, set } from "../ui/dom.js";
import { badge, iconButton, nameElement, verifiedMark } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";
import { pointsText, tieBreakOf } from "./words.js";

const TIE_BREAKS = {
  play: "Play breaks ties: the margins won beyond what the cards were worth.",
  margin:
    "Margin breaks ties: by how much one's scores beat the average of the others at the table.",
};

/** @param {Tournament} tournament */
const scoringOf = (tournament) =>
  [
    tournament.seats > 2
      ? "A game gives 1 point for each player you beat, and ½ for a tie. House bots are not ranked."
      : "A win is 1 point and a tie ½.",
    TIE_BREAKS[tieBreakOf(tournament)],
    "Whoever left or never played ranks below the rest.",
  ].join(" ");

/**
 * The entrants, best first. Before the start, and while results are hidden, they are only listed.
 * @param {(name: string) => void} onRemove
 */
export function createStandings(onRemove) {
  const title = h("h2");
  const [head, body] = [h("tr"), h("tbody")];
  const table = h("table", { class: "ranking" }, h("thead", {}, head), body);
  const scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Entrants" },
    table,
  );
  const note = h("p", { class: "hint" });
  const element = h("section", { class: "panel stack placings" }, title, scroller, note);
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();

  /**
   * @param {Tournament} tournament
   * @param {{own?: string, organising?: boolean}} viewer
   */
  function render(tournament, { own, organising }) {
    const { status, standings, round, format } = tournament;
    const inPairs = tournament.seats === 2;
    const tieBreak = sentence(tieBreakOf(tournament));
    const ranked = round > 0 && !resultsHidden();
    const removable = Boolean(organising) && (status === "waiting" || status === "playing");
    const shown =
      ranked || round === 0
        ? standings
        : standings.toSorted((a, b) => a.name.localeCompare(b.name));
    const names = standings.map(({ name }) => name);
    title.textContent = ranked ? "Standings" : "Entrants";
    set(element, { "aria-label": title.textContent });
    scroller.hidden = shown.length === 0;
    if (ranked) note.textContent = scoringOf(tournament);
    else
      note.textContent =
        round > 0 ? "Results are hidden." : shown.length ? "" : "Nobody has entered yet.";
    refill(head, [ranked, removable], () => [
      ...["#", "Name", ...(ranked ? ["Points", inPairs ? "W–T–L" : "Games", tieBreak] : [])].map(
        (text) => h("th", { scope: "col" }, text),
      ),
      removable && h("th", { scope: "col" }, h("span", { class: "unseen" }, "Remove")),
    ]);
    const entries = shown.map((standing, index) => {
      const { name, withdrawn } = standing;
      const row = rows.get(name) ?? h("tr");
      const place = ranked ? standing.rank : index + 1;
      set(row, {
        "aria-current": name === own && "true",
        "data-out": Boolean(withdrawn),
        "data-away": standing.away,
        // No medal without a point, or everyone would start with gold.
        "data-rank": ranked && standing.points > 0 && !withdrawn && !standing.away && place,
      });
      refill(row, [standing, place, ranked, removable, names.length], () => [
        h("td", { class: "place" }, String(place)),
        h("th", { scope: "row" }, entrant(standing, names, format !== "arena")),
        ...(ranked ? figures(standing, inPairs) : []),
        removable &&
          h("td", {}, !withdrawn && iconButton("cross", `Remove ${name}`, () => onRemove(name))),
      ]);
      return /** @type {const} */ ([name, row]);
    });
    rows = new Map(entries);
    arrange(body, [...rows.values()]);
  }

  return { element, render };
}

/**
 * @param {Standing} standing
 * @param {string[]} names
 * @param {boolean} amongPeople
 */
const entrant = ({ name, verified, bot, withdrawn, away, resting }, names, amongPeople) =>
  h(
    "span",
    { class: "row" },
    nameElement(name, names),
    verified && verifiedMark(name),
    amongPeople && bot && !withdrawn && badge("bot"),
    withdrawn && badge(withdrawn, "warn"),
    away && badge(resting ? "sits out" : "away", "warn"),
  );

/**
 * @param {Standing} standing
 * @param {boolean} inPairs
 */
function figures({ points, games, wins, ties, losses, play }, inPairs) {
  return [
    h("td", { class: "points" }, pointsText(points)),
    h("td", { class: "muted" }, inPairs ? `${wins}–${ties}–${losses}` : String(games)),
    h("td", { class: "muted" }, signed(play)),
  ];
}
