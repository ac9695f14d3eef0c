// What a player saw of a game that failed its check. The server's operator can hide the game, so
// this copy stays until the player deletes it.

import { sentence } from "../game/words.js";
import { askToPersist, recall, remember } from "../storage.js";
import { byId, fill, h } from "./dom.js";
import { confirmFirst, icon, openDialog } from "./parts.js";
import { save } from "./sharing.js";

/**
 * @typedef {object} Kept
 * @property {string} fault
 * @property {boolean} signed Whether the server's own signatures show the fault.
 * @property {string} archive
 * @property {string} receipts
 * @property {string} [proof]
 */

/** @returns {Record<string, Kept>} By game. */
const allKept = () => recall("evidence") ?? {};

/**
 * The first copy stays, whatever the server shows later.
 * @param {string} game
 * @param {Kept} kept
 */
export function keepEvidence(game, kept) {
  askToPersist();
  return remember("evidence", { [game]: kept, ...allKept() });
}

/**
 * @param {string} game
 * @param {boolean} [stored] False if a reload will lose it.
 */
export function evidencePanel(game, stored = true) {
  const { archive, receipts, proof, signed } = allKept()[game];
  // The id is the server's text, and goes into a command that the player will paste.
  const id = game.replace(/^-|[^\w-]/g, "_");
  const files = [
    ["Save the archive", "", `${id}-archive.jsonl`, archive],
    ["Save the receipts", "--receipts ", `${id}-receipts.jsonl`, receipts],
    ...(proof ? [["Save the proof", "--proof ", `${id}.tlog-proof`, proof]] : []),
  ];
  const buttons = files.map(([label, , name, text]) =>
    h("button", { onclick: () => save(new Blob([text]), name) }, icon("download"), label),
  );
  const where = stored
    ? "This browser has kept what it saw, even if the server hides the game."
    : "This browser cannot store what it saw, so save it before you leave.";
  const worth = signed
    ? "With these files, this command proves the fault to anyone:"
    : "This command shows the fault. No signature backs it, so others have only your word:";
  return h(
    "div",
    { class: "evidence" },
    h("p", {}, where),
    h("div", { class: "row" }, ...buttons),
    h("p", {}, worth),
    h("code", {}, `highcard audit ${files.map(([, flag, name]) => flag + name).join(" ")}`),
  );
}

/** @param {string} [only] A game. By default, all of them. */
export function offerEvidence(only) {
  const games = Object.keys(allKept()).filter((game) => game === (only ?? game));
  const offers = games.map((game) =>
    h(
      "p",
      { class: "row" },
      h("strong", {}, `Your game ${game} failed its check.`),
      h("button", { class: "quiet", onclick: () => showEvidence(game, only) }, "See the evidence"),
    ),
  );
  fill(byId("evidence"), ...offers);
}

/**
 * @param {string} game
 * @param {string} [only]
 */
function showEvidence(game, only) {
  const discard = () => {
    const rest = Object.entries(allKept()).filter(([other]) => other !== game);
    remember("evidence", rest.length > 0 ? Object.fromEntries(rest) : null);
    dialog.close();
    offerEvidence(only);
  };
  const loss = "Unless you have saved the files, there may be no other copy.";
  const onclick = () =>
    confirmFirst("Delete this evidence?", loss, ["Yes, delete it", "Keep it"], discard);
  const dialog = openDialog(
    "A game that failed its check",
    h("p", {}, `${sentence(allKept()[game].fault)}.`),
    evidencePanel(game),
    h("button", { class: "quiet", onclick }, "Delete from this browser"),
  );
}
