/** @import { GameEvent } from "../types.js" */
/** @import { Source } from "./source.js" */
import { endingOf } from "../game/frames.js";
import { clockText, counted, dateText, shortKey } from "../game/words.js";
import { receiptsFile, seatAt } from "../net/seats.js";
import { gamePath, queryText, tournamentPath } from "../router.js";
import { h, refill } from "../ui/dom.js";
import { badge, icon } from "../ui/parts.js";
import { copy, linkTo, save } from "../ui/sharing.js";
import { loadReports } from "./source.js";

/**
 * What game this is, and what can be done with its record.
 * @param {Source} source
 * @param {() => string} queryForHere Of a link to the present step.
 */
export function createAbout(source, queryForHere) {
  const { created, feed, file } = source;
  const heading = h("h1");
  const verdict = h("strong");
  const badges = h("p", { class: "row badges" });
  const origin = h("p", { class: "muted origin" });
  const tools = h("div", { class: "tools" });
  const facts = h("p", { class: "muted" });
  const element = h(
    "section",
    { class: "panel about" },
    heading,
    verdict,
    facts,
    badges,
    origin,
    tools,
  );
  const path = gamePath(created.game);

  /** @type {(label: string, name: string) => HTMLElement} */
  const download = (label, name) => {
    const attributes = { href: `${path}/${name}`, download: `${created.game}-${name}` };
    return h("a", { class: "button quiet", ...attributes }, icon("download"), label);
  };
  /** @type {(name: string, label: string, onclick: () => unknown) => HTMLElement} */
  const tool = (name, label, onclick) =>
    h("button", { class: "quiet", onclick }, icon(name), label);
  const verify = async () => (await loadReports()).showReport(source.check(), source.record());
  const copyLink = () => {
    const seat = queryText("as");
    const query = new URLSearchParams(queryForHere());
    if (seat) query.set("as", seat);
    return copy(linkTo(query.size ? `${path}?${query}` : path), "link");
  };

  /**
   * @param {string} title
   * @param {string} [result]
   */
  function render(title, result = "") {
    const events = source.events();
    const running = Boolean(feed) && !endingOf(events);
    const watching = running ? (feed?.presence?.watching ?? 0) : 0;
    const imported = feed?.summary?.imported ?? false;
    const whole = feed?.revealed ?? true;
    const seated = typeof feed?.held?.seat === "number";
    heading.textContent = title;
    verdict.textContent = result;
    facts.textContent = factsOf(source);
    const tournament = feed?.presence?.tournament ?? feed?.held?.tournament;
    refill(badges, [watching, imported, tournament], () => [
      tournament &&
        h("a", { class: "badge gold", href: tournamentPath(tournament) }, "Tournament standings"),
      watching > 0 && badge(`${watching} watching`),
      created.unlisted && badge("Unlisted"),
      imported && badge("Imported", "warn"),
      file && badge("From a file", "warn"),
    ]);
    const signer = feed?.summary?.signer ?? "";
    refill(origin, [imported, signer], () => {
      if (file) return [h("bdi", {}, file.name), " was read here, and not uploaded."];
      const key = h("code", { title: signer }, shortKey(signer));
      return imported ? ["Played on another server, and signed by ", key] : [];
    });
    refill(tools, [whole, seated], () => [
      whole && h("button", { onclick: verify }, icon("shield"), "Verify"),
      feed && tool("link", "Link to here", copyLink),
      feed && (whole || (created.open && !seated)) && download("Transcript", "transcript.txt"),
      feed && whole && download("Archive", "archive.jsonl"),
      receiptsButton(created.game, source.events),
    ]);
  }

  return { element, render };
}

/**
 * A player's receipts matter most when the server cannot show the game.
 * @param {string} game
 * @param {() => GameEvent[]} events
 */
export function receiptsButton(game, events) {
  const onclick = () => {
    const seat = seatAt(game);
    if (seat) save(receiptsFile(seat, events().length), `${game}-receipts.jsonl`);
  };
  const seated = typeof seatAt(game)?.seat === "number";
  return seated && h("button", { class: "quiet", onclick }, icon("download"), "Receipts");
}

/** @param {Source} source */
function factsOf({ created }) {
  const { packs, seed, shuffle = "fair", seats, bots, kind = "game" } = created;
  const facts = [
    packs && counted(packs, "pack"),
    kind === "game" && bots < seats && clockText(created.clock_ms / 1000),
    seed ? `${shuffle} shuffle of seed ${seed}` : `${shuffle} shuffle`,
    dateText(created.at),
  ];
  return facts.filter(Boolean).join(" · ");
}
