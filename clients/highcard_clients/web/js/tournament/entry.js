// Taking part: entering, what comes next, and withdrawing.

/** @import { Connection } from "../net/connection.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Tournament } from "./shapes.js" */
import { isolated, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { gamePath, tournamentPath } from "../router.js";
import { h, refill } from "../ui/dom.js";
import { createNameField } from "../ui/name-field.js";
import { confirmFirst, linkButton } from "../ui/parts.js";
import { linkTo, linkToShare } from "../ui/sharing.js";
import { partIn } from "./entries.js";
import { escort } from "./escort.js";
import { comeBack, enter, recoverEntry, withdraw } from "./requests.js";
import { durationText, isUnderWay, pairingOf } from "./words.js";

/**
 * @param {Connection} connection
 * @param {string} id
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function createEntry(connection, id, changed, signal) {
  const element = h("section", { class: "panel stack entry", "aria-label": "Your entry" });
  const name = createNameField(connection, signal);
  const error = h("p", { class: "error", role: "alert" });
  const submit = h("button", {}, "Enter");
  /** @type {boolean | undefined} Whether the name that we held was in the last standings. */
  let listed;
  let escorted = false;
  const form = h("form", { class: "row joined", onsubmit }, name.field, submit);
  const rules = linkButton("How to play", async () => (await import("../ui/rules.js")).showRules());
  const share = linkToShare("Invite with this link", linkTo(tournamentPath(id)));
  /** @type {string | null | undefined} */
  let present;
  const leave = () =>
    confirmFirst(
      "Withdraw from this tournament?",
      "Once it has started you cannot come back. Your results stay, and you resign a game that is under way.",
      ["Yes, withdraw", "Stay in"],
      () => withdraw(connection, id, present, signal),
    );

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    error.textContent = "";
    try {
      await enter(connection, id, name.value(), signal);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = sentence(refusal.message);
    }
    submit.disabled = false;
    changed();
  }

  /** @param {Tournament} tournament */
  function render(tournament) {
    const { status, standings, rounds, wait } = tournament;
    const held = partIn(id).name;
    const own = standings.find((standing) => standing.name === held);
    if (listed === undefined || (listed && !own))
      recoverEntry(connection, id, signal).then(changed);
    if (listed && !own) error.textContent = "You are no longer entered.";
    listed = Boolean(own);
    if (own && !escorted) escort(connection, id, id, signal);
    escorted ||= listed;
    const pairing = pairingOf(tournament, own?.name);
    present = isUnderWay(pairing) ? pairing?.game : null;
    const bye = Boolean(own) && rounds.at(-1)?.bye === own?.name;
    const open = status === "waiting";
    const quit = h("button", { class: "quiet", onclick: leave }, "Withdraw");
    /** @returns {Child[]} */
    const contents = () => {
      if (!own) return open ? [form, name.standing, error, share, h("p", {}, rules)] : [];
      if (own.withdrawn)
        return [
          h(
            "p",
            {},
            own.withdrawn === "withdrew" ? "You have withdrawn." : "The organiser has removed you.",
          ),
        ];
      if (!open && status !== "playing") return [];
      const patience = `Keep this site open: it takes you to each game, and a table waits ${durationText(wait)}. `;
      const lead = (/** @type {string} */ text) => h("p", {}, h("strong", {}, text));
      if (open)
        return [
          lead(`You are in, as ${isolated(own.name)}.`),
          h("p", { class: "muted" }, patience, rules),
          share,
          quit,
        ];
      if (own.away) {
        const back = h("button", { onclick: () => comeBack(connection, id, signal) }, "I am back");
        return [
          lead("You missed your game, so you are not paired until you say that you are back."),
          h("div", { class: "row" }, back, quit),
        ];
      }
      if (pairing?.game && isUnderWay(pairing)) {
        const rival = pairing.names.find((other) => other !== own.name) ?? "";
        const go = h("a", { class: "button", href: gamePath(pairing.game) }, "Go to your game");
        return [lead(`You are playing ${isolated(rival)}.`), h("div", { class: "row" }, go, quit)];
      }
      const last = tournament.round === tournament.planned_rounds;
      const news = bye
        ? "You have the bye this round."
        : last
          ? "You have played all your games."
          : "Your next game will open by itself.";
      return [h("div", { class: "heading" }, lead(news), !last && quit)];
    };
    refill(
      element,
      [status, own?.name, own?.withdrawn, own?.away, pairing?.game, isUnderWay(pairing), bye],
      contents,
    );
  }

  return { element, render };
}
