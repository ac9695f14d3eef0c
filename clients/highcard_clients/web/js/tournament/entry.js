// Taking part: entering, what comes next, and withdrawing.

/** @import { Connection } from "../net/connection.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Tournament } from "./shapes.js" */
import { isolated, listed as inWords, sentence } from "../game/words.js";
import { Refusal } from "../net/connection.js";
import { isClassic, loadRulesets } from "../net/rulesets.js";
import { gamePath, tournamentPath } from "../router.js";
import { h, refill } from "../ui/dom.js";
import { createNameField } from "../ui/name-field.js";
import { confirmFirst, linkButton } from "../ui/parts.js";
import { linkTo, linkToShare } from "../ui/sharing.js";
import { ownStanding } from "./entries.js";
import { escort } from "./escort.js";
import { comeBack, enter, recoverEntry, sitOut, withdraw } from "./requests.js";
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
  /** @type {Tournament} */
  let latest;
  const form = h("form", { class: "row joined", onsubmit }, name.field, submit);
  const rules = linkButton("How to play", () => showRules(latest));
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
      await enter(connection, latest, name.value(), signal);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = sentence(refusal.message);
    }
    submit.disabled = false;
    changed();
  }

  /** @param {Tournament} tournament */
  function render(tournament) {
    latest = tournament;
    const { status, rounds, wait, takes_entries, paused } = tournament;
    const own = ownStanding(tournament);
    const last = tournament.round === tournament.planned_rounds;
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
      const late = !open && h("p", {}, "It has started, but you can join from the next round.");
      if (!own)
        return takes_entries ? [late, form, name.standing, error, share, h("p", {}, rules)] : [];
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
      if (pairing?.game && isUnderWay(pairing)) {
        const rivals = inWords(pairing.names.filter((other) => other !== own.name));
        const go = h("a", { class: "button", href: gamePath(pairing.game) }, "Go to your game");
        return [lead(`You are playing ${rivals}.`), h("div", { class: "row" }, go, quit)];
      }
      if (last) return [lead(bye ? "You have the bye this round." : "You have no more games.")];
      if (own.away) {
        const back = () => comeBack(connection, tournament, signal);
        const why = own.resting ? "You are sitting out" : "You missed your game";
        return [
          lead(`${why}, so you are not paired until you say that you are back.`),
          h("div", { class: "row" }, h("button", { onclick: back }, "I am back"), quit),
        ];
      }
      const rest = h(
        "button",
        { class: "quiet", onclick: () => sitOut(connection, id, signal) },
        "Sit out",
      );
      const next = paused
        ? "Your next game will open by itself, after the pause."
        : "Your next game will open by itself.";
      return [
        lead(bye ? "You have the bye this round." : next),
        !pairing && h("p", { class: "muted" }, `You are in, as ${isolated(own.name)}. `, rules),
        h("div", { class: "row" }, rest, quit),
      ];
    };
    const stage = [status, takes_entries, own && [paused, last, bye]];
    const place = [own?.name, own?.withdrawn, own?.away, pairing?.game, isUnderWay(pairing)];
    refill(element, [stage, place], contents);
  }

  return { element, render };
}

/** @param {Tournament} tournament */
async function showRules(tournament) {
  const rules = await import("../ui/rules.js");
  if (isClassic(tournament)) return rules.showRules();
  const { ruleset, ruleset_title: title, options } = tournament;
  const ruleset_version = (await loadRulesets()).find(({ name }) => name === ruleset)?.version;
  return rules.showRulesOf({ ruleset, ruleset_version, title, options });
}
