// An archive on the user's own machine, with its receipts and proof. None of them goes anywhere.

/** @import { Note } from "../verify/notes.js" */
import { sentence } from "../game/words.js";
import { setQuery } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { openFiles, takeOpened } from "../ui/drops.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { readArchive } from "../verify/archive.js";
import { Fault } from "../verify/fault.js";
import { roleOf } from "../verify/kinds.js";
import { textOf } from "../verify/lines.js";
import { readNotes } from "../verify/notes.js";
import { checkFile } from "../verdict/checking.js";
import { keepFiles, keptFiles } from "../verdict/opened-files.js";
import { wellFormed } from "../verify/shapes.js";
import { fileNotice } from "../viewer/report.js";
import { createViewer } from "../viewer/viewer.js";

// Twice the longest game that can be played. Verify still reads every event.
const EVENTS_REPLAYED = 3000;
const NOT_KEPT =
  "The file is on your machine, not at this address, and this tab has no copy of it: a tab keeps " +
  "only the last that it opened, up to 2 MiB. Choose it again.";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function showFile(root, signal) {
  const id = new URL(location.href).searchParams.get("file");
  const dropped = takeOpened();
  const files = dropped.length === 0 && id ? keptFiles(id) : dropped;
  setTitle("Open an archive");
  fill(root, chooser(files.length === 0 && id ? NOT_KEPT : ""));
  if (files.length === 0) return;
  let [archive] = files;
  try {
    // Receipts or a proof that come alone are for the archive that was opened before them.
    const archives = await withRole("archive", files);
    [archive = archive] = archives.length > 0 ? archives : await withRole("archive", keptFiles());
    const role = await roleOf(archive);
    if (role !== "archive") {
      throw new Fault(null, `it holds a game's ${role}. Open it together with that game's archive`);
    }
    const others = files.filter((file) => file !== archive);
    const { element, update } = await viewOf(archive, others, signal);
    const keptAs = dropped.length > 0 ? await keepFiles([archive, ...others]) : id;
    if (signal.aborted) return;
    setQuery({ file: keptAs });
    fill(root, element);
    update();
  } catch (error) {
    if (signal.aborted) return;
    fill(root, chooser(`${archive.name} cannot be opened. ${reasonOf(error)}`));
  }
}

/**
 * The game is verified before any of it is drawn.
 * @param {File} file
 * @param {File[]} others
 * @param {AbortSignal} signal
 */
async function viewOf(file, others, signal) {
  const record = await readArchive(file);
  const { remarks, ...beside } = await evidenceIn(others, record[0].game);
  const check = () => checkFile(record, beside);
  const finding = await check();
  const notice = fileNotice(finding, check, record, remarks);
  const { events } = wellFormed(record);
  const [created] = events;
  if (created?.type !== "game_created") {
    const page = chooser(`${file.name} cannot be replayed: it does not start as a game does.`);
    return { element: h("div", {}, notice, page), update() {} };
  }
  const replayed = events.slice(0, EVENTS_REPLAYED);
  const failed = finding.outcome === "failed";
  const source = { created, file, check, notice, failed };
  const shown = { ...source, events: () => replayed, record: () => record };
  return createViewer(shown, { address: true }, signal);
}

/**
 * @param {File[]} files
 * @param {unknown} game
 */
async function evidenceIn(files, game) {
  /** @type {{notes: Note[], proof: string | null, remarks: string[]}} */
  const found = { notes: [], proof: null, remarks: [] };
  for (const file of files) {
    try {
      const role = await roleOf(file);
      if (role === "receipts") {
        const own = (await readNotes(file)).filter((note) => note.game === game);
        if (own.length === 0) throw new Fault(null, "it holds no receipts of this game");
        found.notes = found.notes.concat(own);
      } else if (role === "proof" && found.proof === null) {
        found.proof = await textOf(file);
      } else {
        throw new Fault(null, "this page opens one game at a time");
      }
      found.remarks.push(`Checked with the ${role} in ${file.name}.`);
    } catch (error) {
      found.remarks.push(`${file.name} was not used. ${reasonOf(error)}`);
    }
  }
  return found;
}

/**
 * @param {string} role
 * @param {File[]} files
 */
async function withRole(role, files) {
  const roles = await Promise.all(files.map(roleOf));
  return files.filter((_, index) => roles[index] === role);
}

/** @param {unknown} error */
function reasonOf(error) {
  if (error instanceof Fault || error instanceof DOMException) return sentence(error.message);
  throw error;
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
