// An archive on the user's own machine. It is read here, and goes nowhere.

import { sentence } from "../game/words.js";
import { seatAt } from "../net/seats.js";
import { navigate } from "../router.js";
import { byId, fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { knownKey } from "../ui/server-key.js";
import { readArchive } from "../verify/archive.js";
import { Fault } from "../verify/fault.js";
import { wellFormed } from "../verify/shapes.js";
import { verify } from "../verify/verify.js";
import { showReport } from "../viewer/report.js";
import { createViewer } from "../viewer/viewer.js";

// Twice the longest game that can be played. Verify still reads every event.
const EVENTS_REPLAYED = 3000;

/** @type {File | undefined} Waits here while the router comes round. */
let picked;

/** @param {File | undefined} file */
function open(file) {
  if (!file) return;
  picked = file;
  navigate("/?view=file");
}

export function acceptDrops() {
  const hint = byId("drop-hint");
  const over = (/** @type {DragEvent} */ drag) => {
    if (!drag.dataTransfer?.types.includes("Files")) return;
    drag.preventDefault();
    hint.hidden = drag.type !== "dragover";
    if (drag.type === "drop") open(drag.dataTransfer.files[0]);
  };
  addEventListener("dragover", over);
  addEventListener("dragleave", over);
  addEventListener("drop", over);
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function showFile(root, signal) {
  const file = picked;
  picked = undefined;
  setTitle("Open an archive");
  fill(root, chooser(""));
  if (!file) return;
  try {
    const record = await readArchive(file);
    if (signal.aborted) return;
    const { events, fault } = wellFormed(record);
    const [created] = events;
    if (created?.type !== "game_created") throw fault;
    const check = () => verify(record, { serverKey: knownKey(), evidence: seatAt(created.game) });
    const replayed = events.slice(0, EVENTS_REPLAYED);
    const source = { created, file, check, events: () => replayed, record: () => record };
    const viewer = createViewer(source, null, signal);
    fill(root, viewer.element);
    viewer.update();
    // The replay stops short of the bad event, so say why at once.
    if (fault) await showReport(check(), record);
  } catch (error) {
    if (!(error instanceof Fault || error instanceof DOMException)) throw error;
    fill(root, chooser(`${file.name} cannot be opened. ${sentence(error.message)}`));
  }
}

/** @param {string} problem */
function chooser(problem) {
  const input = h("input", {
    type: "file",
    class: "unseen",
    onchange: ({ target }) => open(target.files[0]),
  });
  const page = message(
    "Open an archive",
    h("p", {}, "Drop a game's archive on any page to replay and verify it. It is not uploaded."),
    problem && h("p", { class: "error", role: "alert" }, problem),
    h("label", { class: "button" }, "Choose a file", input),
  );
  page.classList.add("drop-zone");
  return page;
}
