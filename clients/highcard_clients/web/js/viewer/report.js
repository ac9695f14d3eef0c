// What Verify found: in full, as a line at a game's end, and as a notice above a file.

/** @import { Finding } from "../verdict/checking.js" */
/** @import { Source } from "./source.js" */
import { sentence } from "../game/words.js";
import { fill, h } from "../ui/dom.js";
import { evidencePanel } from "../ui/kept-evidence.js";
import { icon, openDialog } from "../ui/parts.js";
import { trust, warnOfKey } from "../ui/server-key.js";
import { save } from "../ui/sharing.js";
import { resultsHidden } from "../ui/spoilers.js";
import { keepCheckpoint } from "../verdict/server-ledger.js";
import { ICONS, RULES_UNCHECKED, verdictOf } from "../verdict/verdict.js";

export { checkServed } from "../verdict/checking.js";

// Few enough to draw at once.
const EVENTS_SHOWN = 2000;

const FAIR =
  "Verified: the shuffle was fair. The server locked in its part before your browser added its " +
  "own, so nobody could choose the cards.";
const SEEDED = "Verified. Its deck came from a seed, so whoever knew the seed knew the cards.";
const DISPUTED = "Neither side signed what they disagree on, so either could lie.";

/**
 * @param {Promise<Finding>} checking
 * @param {Record<string, unknown>[]} record
 */
export async function showReport(checking, record) {
  const status = h("div", { role: "status" }, h("p", { class: "verdict" }, "Checking…"));
  const body = h("div", { class: "report" }, status);
  const dialog = openDialog("Verify this game", body);
  dialog.classList.add("wide");
  const finding = await checking;
  const events = eventList(record, finding.firstFailure?.position ?? null);
  const warning = resultsHidden() ? " (gives the result away)" : "";
  const details = h(
    "details",
    { open: !resultsHidden() },
    h("summary", {}, `Events${warning}`),
    events,
  );
  const { tone, text } = verdictOf(finding);
  fill(status, h("p", { class: `verdict ${tone}` }, icon(ICONS[tone]), text));
  const findings = [
    nextSteps(finding, dialog),
    checkList(finding),
    evidenceOf(finding),
    limits(finding),
  ];
  body.append(h("div", { class: "findings" }, ...findings), details);
  const bad = events.querySelector(".bad");
  if (bad instanceof HTMLElement) events.scrollTop = bad.offsetTop - events.clientHeight / 3;
}

/** @param {Source} source */
export function verdictLine(source) {
  const line = h("p", { class: "fairness", role: "status" }, "Checking the game…");
  const element = h("div", {}, line);
  const dealt = source.events().some(({ type }) => type.endsWith("_shuffled"));
  const passed = !dealt ? "Verified." : source.created.seed === undefined ? FAIR : SEEDED;
  const fails = "This game fails its check";
  const partly = "Nothing is wrong so far, but this page could not check it all. Verify says why.";
  const check = async () => {
    const finding = await source.check();
    const { firstFailure, signer, signerKnown } = finding;
    const { tone, text } = verdictOf(finding);
    const texts = {
      passed: finding.rulesChecked ? passed : `${passed} ${RULES_UNCHECKED}.`,
      failed: `${firstFailure?.name === "Ledger" ? text : fails}: ${firstFailure?.detail}.`,
      skipped: signer && !signerKnown ? `${text}.` : partly,
    };
    line.className = `fairness ${tone}`;
    fill(line, icon(ICONS[tone]), texts[tone]);
    fill(element, line, evidenceOf(finding));
  };
  check();
  whenTrustChanges(line, check);
  return element;
}

/** @param {Finding} finding */
const evidenceOf = ({ game, kept }) => game && kept && evidencePanel(game, kept.stored);

/**
 * @param {Finding} first
 * @param {() => Promise<Finding>} check
 * @param {Record<string, unknown>[]} record
 * @param {string[]} remarks What became of the files that were opened with it.
 */
export function fileNotice(first, check, record, remarks) {
  const notice = h("div", { role: "status" });
  const show = (/** @type {Finding} */ finding) => {
    const { tone, text } = verdictOf(finding);
    const doubt = finding.firstFailure
      ? [finding.disputed ? DISPUTED : "Do not trust what it shows."]
      : [];
    const more = [...doubt, ...remarks].join(" ");
    notice.className = `file-verdict ${tone}`;
    fill(
      notice,
      icon(ICONS[tone]),
      h("p", {}, h("strong", {}, text), more && h("small", {}, more)),
      h("button", { class: "quiet", onclick: () => showReport(check(), record) }, "Details"),
    );
  };
  show(first);
  whenTrustChanges(notice, async () => show(await check()));
  return notice;
}

/**
 * @param {HTMLElement} element
 * @param {() => unknown} redraw
 */
function whenTrustChanges(element, redraw) {
  const listener = () =>
    element.isConnected ? redraw() : trust.removeEventListener("change", listener);
  trust.addEventListener("change", listener);
}

/** @param {Finding} finding */
function checkList({ checks }) {
  const items = checks.map(({ name, outcome, detail, position }) =>
    h(
      "li",
      { class: outcome },
      icon(ICONS[outcome]),
      h("strong", {}, name, h("span", { class: "unseen" }, ` ${outcome}`)),
      h("span", { class: "muted" }, position ? `Event ${position}: ${detail}` : sentence(detail)),
    ),
  );
  return h("ul", { class: "checks" }, ...items);
}

/**
 * @param {Finding} finding
 * @param {HTMLDialogElement} dialog
 */
function nextSteps({ game, proof, conflict, newKey }, dialog) {
  /** @type {(label: string, text: string, name: string) => HTMLElement} */
  const download = (label, text, name) =>
    h(
      "button",
      { class: "quiet", onclick: () => save(new Blob([text]), name) },
      icon("download"),
      label,
    );
  /** @type {(label: string, act: () => void) => HTMLElement} */
  const closing = (label, act) => {
    const onclick = () => {
      dialog.close();
      act();
    };
    return h("button", { class: "quiet", onclick }, label);
  };
  const steps = [
    proof && download("Proof", proof, `${game}.tlog-proof`),
    conflict && download("The checkpoint you kept", conflict.kept, "kept.checkpoint"),
    conflict && download("The one shown now", conflict.shown, "shown.checkpoint"),
    conflict &&
      closing("Go on from the new ledger", () => {
        keepCheckpoint(conflict.shown);
        trust.dispatchEvent(new Event("change"));
      }),
    newKey &&
      closing("Look at the new key", () => {
        warnOfKey(newKey);
        scrollTo(0, 0);
      }),
  ];
  return steps.some(Boolean) && h("div", { class: "next-steps" }, ...steps);
}

/** @param {Finding} finding */
function limits({ outcome, unproven }) {
  if (outcome === "failed") return null;
  const always = "That this page is honest: the server sent it. To be sure, run highcard audit.";
  const texts = [...unproven.map(({ message }) => message), always];
  const items = texts.map((text) => h("li", {}, text));
  return h("div", { class: "limits muted" }, h("h3", {}, "Not proved"), h("ul", {}, ...items));
}

/**
 * @param {Record<string, unknown>[]} record
 * @param {number | null} blamed
 */
function eventList(record, blamed) {
  const start = Math.max(0, (blamed ?? 0) - EVENTS_SHOWN + 10);
  const items = record.slice(start, start + EVENTS_SHOWN).map((event, index) => {
    const position = start + index + 1;
    const fields = Object.entries(event)
      .filter(([name]) => !["seq", "type", "at", "hash"].includes(name))
      .map(([name, value]) => `${name} ${JSON.stringify(value).replaceAll('"', "")}`);
    return h(
      "li",
      { class: position === blamed && "bad" },
      h("span", { class: "number" }, String(position)),
      h("b", {}, typeof event.type === "string" ? event.type : "?"),
      h(
        "span",
        {},
        position === blamed && h("strong", {}, "First bad event: "),
        fields.join(" · "),
      ),
    );
  });
  const unlisted = record.length - start - items.length;
  if (unlisted > 0) items.push(h("li", {}, `And ${unlisted} more, which were checked too.`));
  return h("ol", { class: "events", tabindex: 0, "aria-label": "Events" }, ...items);
}
