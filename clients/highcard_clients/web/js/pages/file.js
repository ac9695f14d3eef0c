// An archive on the user's own machine. It is read here, and goes nowhere.

import { queryText, setQuery } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { openFiles, takeOpened } from "../ui/drops.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { keepFiles, keptFiles } from "../verdict/opened-files.js";

const NOT_KEPT =
  "The file is on your machine, not at this address, and this tab has no copy of it: a tab keeps " +
  "only the last that it opened, up to 2 MiB. Choose it again.";
const NOT_LOADED = "The verifier could not be loaded. Reload when the server is back.";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function showFile(root, signal) {
  const id = queryText("file");
  const dropped = takeOpened();
  const files = dropped.length === 0 && id ? keptFiles(id) : dropped;
  setTitle("Open an archive");
  fill(root, chooser(files.length === 0 && id ? NOT_KEPT : ""));
  if (files.length === 0) return;
  const opening = await import("../verdict/opening.js").catch(() => null);
  const opened = await opening?.openGame(files, signal);
  const { view, notice, used, problem = NOT_LOADED } = opened ?? {};
  const keptAs = used && dropped.length > 0 ? await keepFiles(used) : id;
  if (signal.aborted) return;
  setQuery({ file: keptAs || null });
  fill(root, ...(view ? [view.element] : [notice, chooser(problem)]));
  view?.update();
}

/** @param {string} problem */
function chooser(problem) {
  const input = h("input", {
    type: "file",
    multiple: true,
    class: "unseen",
    onchange: ({ target }) => openFiles([...target.files]),
  });
  const invitation =
    "Drop a game's archive on any page to verify and replay it, with your receipts and its proof " +
    "if you have them. Nothing is uploaded.";
  const page = message(
    "Open an archive",
    h("p", {}, invitation),
    problem && h("p", { class: "error", role: "alert" }, problem),
    h("label", { class: "button" }, "Choose a file", input),
  );
  page.classList.add("drop-zone");
  return page;
}
