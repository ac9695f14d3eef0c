import { Connection, Refusal } from "./net/connection.js";
import { startRouter } from "./router.js";
import { routeTo } from "./routes.js";
import { recall } from "./storage.js";
import { byId, fill, h, set } from "./ui/dom.js";
import { acceptDrops } from "./ui/drops.js";
import { releaseClickedControls } from "./ui/focus.js";
import { announce, notify } from "./ui/notices.js";
import { loadSprites, loadStyles } from "./ui/parts.js";
import { checkServerKey } from "./ui/server-key.js";
import { bindResultsSwitch } from "./ui/spoilers.js";

// As Chromium and Firefox, Safari and our own loaders put it.
const FAILED_TO_LOAD = /dynamically imported module|module script|could not be fetched/;

const root = byId("main");
const connection = new Connection();
const offline = byId("offline");
const sprites = loadSprites();

connection.on("online", checkServerKey);
connection.on("online", () => (offline.textContent = ""));
connection.on("offline", () => (offline.textContent ||= "Offline. Reconnecting…"));
connection.on("delayed", (reason) => notify(`${reason}. Trying again…`));

// Handlers leave these to us: a refusal is for the user, leaving a page ends its requests, and a
// browser never asks again for a module that it failed to fetch.
addEventListener("unhandledrejection", (rejection) => {
  const { reason } = rejection;
  if (reason instanceof Refusal) notify(reason.message);
  else if (reason instanceof TypeError && FAILED_TO_LOAD.test(reason.message)) offerReload();
  else if (reason?.name !== "AbortError") return;
  rejection.preventDefault();
});

bindResultsSwitch(/** @type {HTMLInputElement} */ (byId("hide-results")));
acceptDrops();
releaseClickedControls();
if (!isSecureContext && !recall("told-of-http"))
  import("./ui/plain-http.js").then(({ warnOfPlainHttp }) => warnOfPlainHttp());

startRouter(async (url, signal) => {
  const { view, subject, styles, load } = routeTo(url);
  for (const link of byId("views").querySelectorAll("a")) {
    set(link, { "aria-current": link.dataset.view === view && "page" });
  }
  announce("");
  fill(root);
  fill(byId("evidence"));
  connection.open(subject);
  const [show] = await Promise.all([load(), loadStyles(...styles), sprites]);
  if (signal.aborted) return;
  show(root, connection, signal);
  if (recall("evidence") && (view === "lobby" || view === "games")) {
    const { offerEvidence } = await import("./ui/kept-evidence.js");
    if (!signal.aborted) offerEvidence(subject);
  }
  if (recall("seats"))
    (await import("./ui/your-move.js")).watchForYourMove(connection, subject, signal);
  if (recall("tournaments"))
    (await import("./tournament/escort.js")).escortEntrant(connection, subject, signal);
});

function offerReload() {
  const why = "Part of this page could not be loaded. The server may have been upgraded.";
  const reload = h("button", { class: "quiet", onclick: () => location.reload() }, "Reload");
  fill(byId("reload"), h("p", { class: "notice row" }, why, reload));
}
