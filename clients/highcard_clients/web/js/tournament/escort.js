// Takes an entrant to each of their games, from whatever page they are on, and back afterwards.

/** @import { Connection } from "../net/connection.js" */
import { claimSeat, seatAt } from "../net/seats.js";
import { gamePath, navigate, queryText, tournamentPath } from "../router.js";
import { byId, fill, h } from "../ui/dom.js";
import { notePart, ownStanding, ownTournaments, partIn } from "./entries.js";
import { followTournament } from "./feed.js";
import { isUnderWay, pairingOf } from "./words.js";

const RESULT_MS = 3500;
// Of several tabs, the one that is being looked at gets the game.
const BACKGROUND_MS = 1500;

/** @type {Set<string>} Games to which we have gone, so that one that refuses us is no loop. */
const visited = new Set();

/**
 * @param {Connection} connection
 * @param {string | undefined} onShow
 * @param {AbortSignal} signal
 */
export function escortEntrant(connection, onShow, signal) {
  for (const id of ownTournaments()) {
    // A tournament's own page escorts whoever enters there.
    if (id !== onShow && partIn(id).name) escort(connection, id, onShow, signal);
  }
}

/**
 * @param {Connection} connection
 * @param {string} id
 * @param {string | undefined} onShow The game or tournament of this page.
 * @param {AbortSignal} signal
 */
export function escort(connection, id, onShow, signal) {
  if (queryText("view") === "projector") return;
  // Fetched now, since a round starts for everyone at once.
  import("../pages/game.js");
  const seat = onShow ? seatAt(onShow) : null;
  let playing = seat?.tournament === id && !seat.ended;
  followTournament(connection, id, signal, (tournament) => {
    if (!tournament) return;
    const own = ownStanding(tournament);
    const pairing = pairingOf(tournament, own?.name);
    const game = isUnderWay(pairing) ? pairing?.game : null;
    if (partIn(id).name && ["finished", "aborted"].includes(tournament.status))
      notePart(id, { over: true });
    if (game && own && !own.withdrawn && !(game === onShow && seatAt(game))) takeTo(game, own.name);
    if (playing && game !== onShow) {
      playing = false;
      offerWayBack();
    }
  });

  /**
   * @param {string} game
   * @param {string} shownAs
   */
  async function takeTo(game, shownAs) {
    const { name = "", token } = partIn(id);
    const taken = () => visited.has(game) || typeof seatAt(game)?.seat === "number";
    if (taken()) return;
    if (document.hidden) await new Promise((resolve) => setTimeout(resolve, BACKGROUND_MS));
    const { table } = await connection.request("get", { game }, signal);
    const claimed = seatAt(game);
    if (taken() || (claimed && document.hidden)) return;
    visited.add(game);
    const takenElsewhere = table.players.some((/** @type {any} */ one) => one.name === shownAs);
    const reserved = { token, tournament: id, takenElsewhere };
    if (!claimed) claimSeat({ game, commitment: table.commitment }, name, reserved);
    navigate(gamePath(game));
  }

  function offerWayBack() {
    const place = byId("way-back");
    const timer = setTimeout(() => navigate(tournamentPath(id)), RESULT_MS);
    const stay = () => {
      clearTimeout(timer);
      fill(place);
    };
    const button = h("button", { class: "quiet", onclick: stay }, "Stay here");
    fill(place, h("p", { class: "notice row" }, "Back to the standings…", button));
    signal.addEventListener("abort", stay);
  }
}
