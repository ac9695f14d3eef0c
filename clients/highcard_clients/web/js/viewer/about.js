/** @import { Source } from "./source.js" */
import { endingOf } from "../game/frames.js";
import { clockText, counted, dateText, shortKey } from "../game/words.js";
import { receiptsFile, seatAt } from "../net/seats.js";
import { gamePath } from "../router.js";
import { h, refill } from "../ui/dom.js";
import { badge, icon } from "../ui/parts.js";
import { copyLink, save } from "../ui/sharing.js";
import { showReport } from "./report.js";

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
  const saveReceipts = () => {
    const seat = seatAt(created.game);
    if (seat) save(receiptsFile(seat), `${created.game}-receipts.jsonl`);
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
    refill(badges, [watching, imported], () => [
      watching > 0 && badge(`${watching} watching`),
      created.unlisted && badge("Unlisted"),
      imported && badge("Imported", "warn"),
      file && badge("From a file", "warn"),
    ]);
    const signer = feed?.summary?.signer ?? "";
    refill(origin, [imported, signer], () => {
      if (file)
        return [h("bdi", {}, file.name), " was not uploaded. Verify it before you trust it."];
      const key = h("code", { title: signer }, shortKey(signer));
      return imported ? ["Played on another server, and signed by ", key] : [];
    });
    refill(tools, [whole, seated], () => [
      whole &&
        h(
          "button",
          { onclick: () => showReport(source.check(), source.record()) },
          icon("shield"),
          "Verify",
        ),
      feed && tool("link", "Link to here", () => copyLink(location.origin + path + queryForHere())),
      feed && (whole || (created.open && !seated)) && download("Transcript", "transcript.txt"),
      feed && whole && download("Archive", "archive.jsonl"),
      seated && tool("download", "Receipts", saveReceipts),
    ]);
  }

  return { element, render };
}

/** @param {Source} source */
function factsOf({ created }) {
  const { packs, seed, shuffle, seats, bots, kind } = created;
  const facts = [
    counted(packs, "pack"),
    kind === "game" && bots < seats && clockText(created.clock_ms / 1000),
    seed ? `${shuffle} shuffle of seed ${seed}` : `${shuffle} shuffle`,
    dateText(created.at),
  ];
  return facts.filter(Boolean).join(" · ");
}
