// The page that other sites frame. It has no router and no way to take a seat, so it only watches.

import { Connection } from "./net/connection.js";
import { routeTo } from "./routes.js";
import { byId, set } from "./ui/dom.js";
import { loadSprites, loadStyles } from "./ui/parts.js";

const [, , section, item] = location.pathname.split("/");
const address = new URL(item ? `/${section}/${item}` : "/", location.origin);
address.search = location.search;
if (!item) address.searchParams.set("view", "tv");
set(byId("whole-site"), { href: address.href });

// A page that can act may not be framed, so a link opens beside the site that frames this one.
addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (link) link.target = "_blank";
});
addEventListener("unhandledrejection", (rejection) => {
  if (rejection.reason?.name === "AbortError") rejection.preventDefault();
});

const connection = new Connection();
connection.on("online", () => (byId("offline").textContent = ""));
connection.on("offline", () => (byId("offline").textContent ||= "Offline. Reconnecting…"));
connection.open(item);

const { styles, load } = routeTo(address);
const [show] = await Promise.all([load(), loadStyles(...styles), loadSprites()]);
show(byId("main"), connection, new AbortController().signal);
