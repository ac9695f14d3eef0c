/** @import { Connection } from "../net/connection.js" */
/** @import { Tournament } from "../tournament/shapes.js" */
import { sentence } from "../game/words.js";
import { embedded, queryText, tournamentPath } from "../router.js";
import { createBoards } from "../tournament/boards.js";
import { createCrossTable } from "../tournament/cross-table.js";
import { ownStanding, partIn } from "../tournament/entries.js";
import { createEntry } from "../tournament/entry.js";
import { followTournament } from "../tournament/feed.js";
import { createHeading } from "../tournament/heading.js";
import { createOrganiser } from "../tournament/organiser.js";
import { takeKey } from "../tournament/requests.js";
import { createStandings } from "../tournament/standings.js";
import { fill, h, refill } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { icon, message } from "../ui/parts.js";
import { copy, linkTo, qrCode } from "../ui/sharing.js";
import { onResultsToggled } from "../ui/spoilers.js";

const FIT_IN_LARGE_TYPE = 10;

/** @type {(id: string) => import("../routes.js").Page} */
export const tournamentPage = (id) => (root, connection, signal) => {
  const projector = embedded || queryText("view") === "projector";
  /** @type {Tournament | null} */
  let latest = null;
  const heading = createHeading(signal);
  const entry = createEntry(connection, id, render, signal);
  const organiser = createOrganiser(connection, id, signal);
  const standings = createStandings(organiser.remove);
  const boards = createBoards(connection, signal);
  const crossTable = createCrossTable();
  const links = h("nav", { class: "row ways", "aria-label": "This tournament" });
  const link = linkTo(tournamentPath(id));
  const invitation = h("div", { class: "panel invitation" });
  const controls = projector ? [invitation] : [entry.element, organiser.element];
  const page = h(
    "div",
    { class: projector ? "tournament projector" : "tournament" },
    heading.element,
    h("div", { class: "stack taking-part" }, ...controls),
    standings.element,
    h("div", { class: "stack play-area" }, boards.element, crossTable.element),
    links,
  );

  function render() {
    if (!latest) return;
    const [own, token] = [ownStanding(latest)?.name, partIn(id).organiser];
    page.dataset.stage = latest.round > 0 ? "begun" : "entries";
    page.toggleAttribute("data-large", latest.entrants > FIT_IN_LARGE_TYPE);
    invitation.hidden = !latest.takes_entries || embedded;
    if (projector && !invitation.hidden)
      refill(invitation, link, () => [
        qrCode(link),
        h("p", {}, "To enter, scan the code or open ", h("strong", {}, link.split("//")[1])),
      ]);
    heading.render(latest);
    entry.render(latest);
    organiser.render(latest);
    standings.render(latest, { own, organising: !projector && Boolean(token) });
    boards.render(latest, own);
    crossTable.render(latest, own);
    const { status, title } = latest;
    refill(links, status, () => waysToWatch(id, status, projector));
    setTitle(title);
  }

  fill(root, message("Finding the tournament…"));
  if (!embedded) takeKey(connection, id, signal);
  onResultsToggled(render, signal);
  addEventListener("storage", render, { signal });
  followTournament(connection, id, signal, (tournament, failure) => {
    latest = tournament;
    if (tournament && !page.isConnected) fill(root, page);
    if (tournament) return render();
    const all = h("a", { class: "button", href: "/tournaments" }, "See all tournaments");
    fill(
      root,
      message("This tournament cannot be shown", h("p", {}, sentence(failure ?? "")), all),
    );
    setTitle("No tournament");
  });
};

/**
 * @param {string} id
 * @param {Tournament["status"]} status
 * @param {boolean} projector
 */
function waysToWatch(id, status, projector) {
  const path = tournamentPath(id);
  /** @type {(href: string, label: string) => HTMLElement} */
  const link = (href, label) => h("a", { class: "button quiet", href }, label);
  if (projector) return [link(path, "Leave the projector view")];
  const ended = status === "finished" || status === "aborted";
  const archive = { class: "button quiet", href: `${path}/archive.jsonl`, download: `${id}.jsonl` };
  return [
    h(
      "button",
      { class: "quiet", onclick: () => copy(linkTo(path), "link") },
      icon("link"),
      "Copy the link",
    ),
    !ended && link(`/?view=tv&tournament=${id}`, "Watch on TV"),
    link(`${path}?view=projector`, "Projector view"),
    ended && h("a", archive, icon("download"), "Archive"),
  ];
}
