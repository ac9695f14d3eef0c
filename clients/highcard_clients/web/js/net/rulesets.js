/** @import { Ruleset } from "../types.js" */

/** @type {Promise<Ruleset[]> | undefined} */
let asked;

/** @param {{ruleset: string} | null} game */
export const isClassic = (game) => game?.ruleset === "highcard";

/** What this server can play, the classic game first. */
export const loadRulesets = () =>
  (asked ??= fetch(`/api/rulesets?version=${document.documentElement.dataset.rulesets}`)
    .then(async (response) => [...(await response.json()).rulesets])
    .catch(() => {
      asked = undefined;
      throw new TypeError("the rulesets could not be fetched");
    }));
