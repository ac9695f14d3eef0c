/** @import { Frame } from "../game/frames.js" */
/** @import { Feed } from "../net/feed.js" */
import { isAbsent, isToMove } from "../game/frames.js";
import { nameOf } from "../game/words.js";
import { h, refill, set } from "../ui/dom.js";
import { nameElement, seatToken, verifiedMark } from "../ui/parts.js";
import { createClock, turnDeadline } from "./clock.js";

/**
 * @typedef {object} Company Who is at a table of any game, and how they stand.
 * @property {Frame} frame
 * @property {boolean} live Whether the frame is the present.
 * @property {Feed["presence"]} presence
 * @property {number | null} ownSeat
 * @property {boolean} yourMove
 * @property {boolean} sending
 * @property {string[]} verified The names that their players have proved to hold.
 */

/**
 * A seat with its name plate: name, state, clock and score. The caller adds its cards.
 * @param {number} seat
 * @param {AbortSignal} signal
 */
export function createPlate(seat, signal) {
  const name = h("span", { class: "named" });
  const state = h("span", { class: "state" });
  const clock = createClock(signal);
  const score = h("span", { class: "score" });
  const status = h("span", { class: "status" }, state, clock.element);
  const who = h("span", { class: "who" }, name, status);
  const element = h(
    "div",
    { class: "seat", role: "group", "data-seat": seat },
    h("div", { class: "plate" }, seatToken(seat), who, score),
  );

  /** @param {Company} company */
  function render(company) {
    const { frame } = company;
    const player = frame.seats[seat];
    const [mood, words] = stateOf(company, seat);
    set(element, { "aria-label": nameOf(frame, seat), "data-mood": mood });
    const names = frame.seats.map((other) => other.name);
    const verified = player.name !== null && company.verified.includes(player.name);
    refill(name, [names, verified], () => [
      nameElement(player.name ?? "Free seat", names),
      verified && verifiedMark(player.name ?? ""),
    ]);
    state.textContent = words;
    score.textContent = frame.started ? String(player.score) : "";
    const onTheClock = isToMove(frame, seat) && !player.bot && mood !== "absent";
    clock.render(onTheClock ? turnDeadline(company.presence, frame.turn + 1) : null);
  }

  return { element, score, render };
}

/** @param {Feed | undefined} feed */
export const verifiedNames = (feed) =>
  feed?.summary?.players.flatMap(({ name, verified }) => (verified ? name : [])) ?? [];

/**
 * @param {Company} company
 * @param {number} seat
 * @returns {[string, string]} A word for the style sheet, and words for the viewer.
 */
function stateOf({ frame, presence, ownSeat, yourMove, sending, live }, seat) {
  const { name, bot, resigned, chosen } = frame.seats[seat];
  const { ending } = frame;
  if (name === null) return ["free", ""];
  if (frame.imagined) return seat === ownSeat && yourMove ? ["move", "try a card"] : ["", ""];
  if (ending?.type === "game_finished" && ending.winners.includes(seat)) {
    return ["won", ending.winners.length > 1 ? "tied" : "winner"];
  }
  if (resigned) return ["out", "resigned"];
  // Coming back is no event, so only the server knows of it before the next play.
  if (presence ? presence.absent?.includes(seat) : isAbsent(frame.seats[seat])) {
    return ["absent", "absent"];
  }
  if (seat === ownSeat && yourMove) return ["move", "your move"];
  if (chosen) return ["played", "played"];
  if (seat === ownSeat && sending) return ["sending", "sending…"];
  if (presence && !presence.connected.includes(seat)) return ["out", "away"];
  if (bot) return ["", bot === name || name.startsWith(`${bot}-`) ? "bot" : `${bot} bot`];
  if (seat === ownSeat) return ["", "you"];
  return ["", live && isToMove(frame, seat) ? "thinking" : ""];
}
