// From the files that a visitor chose to a verified game: an archive, its receipts and its proof.

/** @import { Note } from "../verify/notes.js" */
import { sentence } from "../game/words.js";
import { readArchive } from "../verify/archive.js";
import { Fault } from "../verify/fault.js";
import { roleOf } from "../verify/kinds.js";
import { textOf } from "../verify/lines.js";
import { readNotes } from "../verify/notes.js";
import { wellFormed } from "../verify/shapes.js";
import { fileNotice } from "../viewer/report.js";
import { createViewer } from "../viewer/viewer.js";
import { checkFile } from "./checking.js";
import { keptFiles } from "./opened-files.js";

/**
 * @typedef {object} Opened
 * @property {ReturnType<typeof createViewer>} [view]
 * @property {string} [problem] Why there is no view.
 * @property {HTMLElement} [notice] The verdict, where there is one and no view to carry it.
 * @property {File[]} [used] What it takes to show the same again.
 */

// Twice the longest classic game that can be played. Verify still reads every event.
const EVENTS_REPLAYED = 3000;

/**
 * @param {File[]} files
 * @param {AbortSignal} signal
 * @returns {Promise<Opened>}
 */
export async function openGame(files, signal) {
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
    return { ...(await viewOf(archive, others, signal)), used: [archive, ...others] };
  } catch (error) {
    return { problem: `${archive.name} cannot be opened. ${reasonOf(error)}` };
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
    return {
      problem: `${file.name} cannot be replayed: it does not start as a game does.`,
      notice,
    };
  }
  const replayed = created.format === 2 ? events : events.slice(0, EVENTS_REPLAYED);
  const failed = finding.outcome === "failed" && !finding.disputed;
  const source = { created, file, check, notice, failed };
  const shown = { ...source, events: () => replayed, record: () => record };
  const view = createViewer(shown, { address: true }, signal);
  // The verdict and its table appear together.
  await view.loading;
  return { view };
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
