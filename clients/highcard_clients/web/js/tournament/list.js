/** @import { Connection } from "../net/connection.js" */
/** @import { TournamentSummary } from "./shapes.js" */
import { counted, dateText, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { tournamentPath } from "../router.js";
import { arrange, h, refill } from "../ui/dom.js";
import { badge } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";
import { notePart, ownTournaments } from "./entries.js";
import { FORMATS, stageText, winnersText } from "./words.js";

const POLL_MS = 5000;
const [BRIEF, PAGE_SIZE, MOST] = [4, 20, 200];

/**
 * This browser's own tournaments, unlisted too, then those that are on, then those that have ended.
 * @param {Connection} connection
 * @param {{brief: boolean}} options
 * @param {AbortSignal} signal
 */
export function createTournamentList(connection, { brief }, signal) {
  let limit = brief ? BRIEF : PAGE_SIZE;
  /** @type {TournamentSummary[]} */
  let shown = [];
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  let loading = false;
  const list = h("div", { class: "games" });
  const note = h("p", { class: "empty" }, "Loading…");
  const onclick = () => {
    limit = Math.min(limit + PAGE_SIZE, MOST);
    return load();
  };
  const more = h("button", { class: "quiet", hidden: true, onclick }, "Show more");
  const all = brief && h("a", { href: "/tournaments" }, "See all, or hold one");
  const heading = h("div", { class: "heading" }, h("h2", {}, "Tournaments"), all);

  /** @param {string} id */
  async function describe(id) {
    try {
      const { summary } = await connection.request("get_tournament", { tournament: id }, signal);
      if (["finished", "aborted"].includes(summary.status)) notePart(id, { over: true });
      return [summary];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "unknown_game") notePart(id, { over: true });
      return [];
    }
  }

  async function load() {
    if (loading) return;
    loading = true;
    try {
      const own = (await Promise.all(ownTournaments().map(describe))).flat();
      const [on, ended] = await Promise.all(
        ["unfinished", "ended"].map((status) =>
          connection.request("list_tournaments", { status, limit, ruleset: "any" }, signal),
        ),
      );
      const others = [...on.tournaments, ...ended.tournaments.slice(0, brief ? 1 : limit)];
      shown = [...own, ...others.filter(({ id }) => !own.some((each) => each.id === id))];
      more.hidden = brief || limit === MOST || !(on.cursor || ended.cursor);
      note.textContent = "No tournament has been held yet.";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      note.textContent = sentence(error.message);
    } finally {
      loading = false;
    }
    render();
  }

  function render() {
    const own = ownTournaments();
    const entries = shown.map((tournament) => {
      const { id } = tournament;
      const row = rows.get(id) ?? h("a", { href: tournamentPath(id) });
      refill(row, [tournament, resultsHidden()], () => cells(tournament, own.includes(id)));
      return /** @type {const} */ ([id, row]);
    });
    rows = new Map(entries);
    arrange(list, [...rows.values()]);
    note.hidden = rows.size > 0;
  }

  const polling = setInterval(() => connection.online && !document.hidden && load(), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(polling));
  connection.whenOnline(load, signal);
  onResultsToggled(render, signal);
  return h("section", { "aria-label": "Tournaments" }, heading, list, note, more);
}

/**
 * @param {TournamentSummary} tournament
 * @param {boolean} own
 */
function cells(tournament, own) {
  const { title, status, format, entrants, created_at } = tournament;
  const stage = stageText(tournament);
  const on = status === "waiting" || status === "playing";
  const outcome = on
    ? badge(stage, "gold")
    : (!resultsHidden() && winnersText(tournament)) || stage;
  const facts = [
    tournament.ruleset_title,
    FORMATS[format],
    counted(entrants, "entrant"),
    !on && dateText(created_at),
  ];
  return [
    h(
      "span",
      { class: "title" },
      h("b", { class: "name" }, h("bdi", {}, title)),
      own && badge("Yours"),
      tournament.imported && badge("Imported", "warn"),
    ),
    h("span", { class: "muted when" }, facts.filter(Boolean).join(" · ")),
    h("span", { class: "name outcome" }, outcome),
  ];
}
