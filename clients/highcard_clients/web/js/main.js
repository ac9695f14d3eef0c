import { Connection, Refusal } from "./net/connection.js";
import { acceptDrops, showFile } from "./pages/file.js";
import { showGame } from "./pages/game.js";
import { showLobby } from "./pages/lobby.js";
import { showTv } from "./pages/tv.js";
import { startRouter } from "./router.js";
import { byId, set } from "./ui/dom.js";
import { announce, notify } from "./ui/notices.js";
import { loadSprites } from "./ui/parts.js";
import { checkServerKey } from "./ui/server-key.js";

const root = byId("main");
const connection = new Connection();
const offline = byId("offline");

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

await loadSprites();
acceptDrops();

startRouter(({ pathname, searchParams }, signal) => {
  const game = pathname.match(/^\/games\/([^/]+)/)?.[1];
  const view = game ? "game" : (searchParams.get("view") ?? "lobby");
  const turn = searchParams.get("turn") ?? "";
  for (const link of byId("views").querySelectorAll("a")) {
    set(link, { "aria-current": link.dataset.view === view && "page" });
  }
  announce("");
  if (game) showGame(root, connection, { game, turn: /^\d+$/.test(turn) ? +turn : null }, signal);
  else if (view === "tv") showTv(root, connection, signal);
  else if (view === "file") showFile(root, signal);
  else showLobby(root, connection, searchParams.get("player") ?? "", signal);
});
