// Telling files apart by how they start.

import { textOf } from "./lines.js";

const DOWNLOAD = "The Archive button on a game's page downloads its archive";

/** @type {[RegExp, string][]} */
const NOT_ARCHIVES = [
  [
    /^\{.*"type"\s*:\s*"tournament_created"/,
    "a tournament's archive. Check it with highcard audit",
  ],
  [/^\{.*"(checks|turns_played|expected)"\s*:/, `a report on a game. ${DOWNLOAD}`],
  [/^\{\s*[\r\n]/, "JSON spread over many lines. jq -c . puts each object on one"],
  [/^\[\s*[{\]]/, "a JSON array. jq -c '.[]' puts each of its objects on a line of its own"],
  [
    /^((10|[2-9AJQK])[CHSD]\[\d+\]|\d+\) |Here are our hands|. of \w+s \/|Aborted: )/,
    `a transcript, which cannot be verified. ${DOWNLOAD}`,
  ],
  [/^highcard\/\S+\s+\d+\s/, "a checkpoint. Give it to highcard audit --all --checkpoint"],
  [/^"?ended_at"?[,;]/, `a table of results, which cannot be verified. ${DOWNLOAD}`],
  [/^<(!doctype|html)/i, `a web page. ${DOWNLOAD}`],
  [/^SQLite format 3/, "a database. Read it with highcard games --db"],
  [/^(PK\p{Cc}|\p{Cc}\ufffd\p{Cc})/u, "compressed. Unpack it first"],
];

const startOf = async (/** @type {Blob} */ file) =>
  (await textOf(file.slice(0, 4096), false)).trimStart();

/**
 * @param {Blob} file
 * @returns {Promise<"receipts" | "proof" | "archive">} Whatever is neither is tried as an archive.
 */
export async function roleOf(file) {
  const start = await startOf(file);
  if (start.startsWith("c2sp.org/tlog-proof")) return "proof";
  const isNote = /^\{(?!.*"hash").*"type"\s*:\s*"(commitment|seated|play|move|receipt)"/.test(
    start,
  );
  return isNote ? "receipts" : "archive";
}

/**
 * @param {Blob} file One that could not be read as an archive.
 * @returns {Promise<string | undefined>} What it is instead, and what to do.
 */
export async function whatItIs(file) {
  const start = await startOf(file);
  return NOT_ARCHIVES.find(([pattern]) => pattern.test(start))?.[1];
}
