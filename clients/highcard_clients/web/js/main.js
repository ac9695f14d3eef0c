import { Connection, Refusal } from "./net/connection.js";
import { startRouter } from "./router.js";
import { routeTo } from "./routes.js";
import { recall } from "./storage.js";
import { byId, fill, h, set } from "./ui/dom.js";
import { acceptDrops } from "./ui/drops.js";
import { releaseClickedControls } from "./ui/focus.js";
import { announce, notify } from "./ui/notices.js";
import { loadSprites, loadStyles, message } from "./ui/parts.js";
import { checkServerKey } from "./ui/server-key.js";
import "./ui/spoilers.js";

const root = byId("main");
const connection = new Connection();
const offline = byId("offline");
const sprites = loadSprites();

connection.on("online", checkServerKey);
connection.on("online", () => (offline.textContent = ""));
connection.on("offline", () => (offline.textContent ||= "Offline. Reconnecting…"));
connection.on("delayed", (reason) => notify(`${reason}. Trying again…`));

// Handlers leave these two to us: a refusal is for the user, and leaving a page ends its requests.
addEventListener("unhandledrejection", (rejection) => {
  const { reason } = rejection;
  if (reason instanceof Refusal) notify(reason.message);
  if (reason instanceof Refusal || reason?.name === "AbortError") rejection.preventDefault();
});

acceptDrops();
releaseClickedControls();

startRouter(async (url, signal) => {
  const { view, subject, styles, load } = routeTo(url);
  for (const link of byId("views").querySelectorAll("a")) {
    set(link, { "aria-current": link.dataset.view === view && "page" });
  }
  announce("");
  fill(root);
  connection.open(subject);
  const loaded = await Promise.all([load(), loadStyles(...styles), sprites]).catch(() => null);
  if (signal.aborted) return;
  if (!loaded) return offerReload();
  loaded[0](root, connection, signal);
  if (recall("seats"))
    (await import("./ui/your-move.js")).watchForYourMove(connection, subject, signal);
  if (recall("tournaments"))
    (await import("./tournament/escort.js")).escortEntrant(connection, subject, signal);
});

// A browser never asks again for a module that it failed to fetch.
function offerReload() {
  const why = h("p", {}, "The server is out of reach, or has been upgraded.");
  const reload = h("button", { onclick: () => location.reload() }, "Reload");
  fill(root, message("This page could not be loaded", why, reload));
}
