/** @import { Report } from "../verify/verify.js" */
import { sentence } from "../game/words.js";
import { fill, h } from "../ui/dom.js";
import { icon, openDialog } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";

// More than the longest honest game has, and few enough to draw at once.
const EVENTS_SHOWN = 2000;
const ICONS = { passed: "check", failed: "cross", skipped: "dash" };

/**
 * @param {Promise<Report>} checking
 * @param {Record<string, unknown>[]} record
 */
export async function showReport(checking, record) {
  const status = h("div", { role: "status" }, h("p", { class: "verdict" }, "Checking…"));
  const body = h("div", { class: "report" }, status);
  openDialog("Verify this game", body).classList.add("wide");
  const report = await checking;
  const blamed = report.firstFailure?.position ?? null;
  const events = eventList(record, blamed);
  const warning = resultsHidden() ? " (gives the result away)" : "";
  const details = h(
    "details",
    { open: !resultsHidden() },
    h("summary", {}, `Events${warning}`),
    events,
  );
  fill(status, verdict(report));
  body.append(h("div", { class: "findings" }, checkList(report), limits(report)), details);
  const bad = events.querySelector(".bad");
  if (bad instanceof HTMLElement) events.scrollTop = bad.offsetTop - events.clientHeight / 3;
}

/** @param {Report} report */
function verdict({ outcome, firstFailure, signerKnown }) {
  const where = firstFailure?.position ? ` at event ${firstFailure.position}` : "";
  const texts = {
    passed: signerKnown ? "Verified in this browser" : "Verified, but signed by an unknown key",
    failed: `This record fails${where}`,
    skipped: isSecureContext
      ? "Only partly checked"
      : "Not verified: this page is not a secure context. Open it over HTTPS or on localhost, " +
        "or run highcard audit on its archive.",
  };
  return h("p", { class: `verdict ${outcome}` }, icon(ICONS[outcome]), texts[outcome]);
}

/** @param {Report} report */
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

/** @param {Report} report */
function limits({ outcome, unproven }) {
  if (outcome === "failed") return null;
  const always = "That this page is honest: the server sent it. To be sure, run highcard audit.";
  const items = [...unproven, always].map((text) => h("li", {}, text));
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
  return h("ol", { class: "events", tabindex: 0, "aria-label": "Events" }, ...items);
}
