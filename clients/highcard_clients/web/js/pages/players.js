import { isolated } from "../game/words.js";
import { loadRulesets } from "../net/rulesets.js";
import { leaderboardView } from "../players/leaderboard.js";
import { profileView } from "../players/profile.js";
import { playerPath, queryText } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";

/**
 * The leaderboard, or the profile of a name.
 * @type {(name: string | null) => import("../routes.js").Page}
 */
export const playersPage = (name) => (root, connection, signal) => {
  setTitle(name ?? "Players");
  let render = () => fill(root, h("p", { class: "message", role: "status" }, "Loading…"));
  render();
  onResultsToggled(() => render(), signal);
  connection.whenOnline(load, signal);

  async function load() {
    const path = name ? `/api${playerPath(name)}` : "/api/players";
    const query = new URLSearchParams({ ruleset: queryText("ruleset") ?? "any" });
    const [response, known] = await Promise.all([
      fetch(`${path}?${query}`, { signal }).catch(() => null),
      loadRulesets().catch(() => []),
    ]);
    /** @type {import("../players/shapes.js").Titles} */
    const titleOf = (ruleset) => known.find((one) => one.name === ruleset)?.title ?? ruleset;
    const found = response?.ok && (await response.json().catch(() => null));
    if (signal.aborted) return;
    if (found) {
      const view = name ? profileView : leaderboardView;
      render = () =>
        fill(root, h("div", { class: "players" }, ...view(found, titleOf, resultsHidden())));
    } else {
      render = () => fill(root, name && response?.status === 404 ? unclaimed(name) : failed(load));
    }
    render();
  }
};

/** @param {string} name */
const unclaimed = (name) =>
  message(
    `Nobody holds the name ${isolated(name)}`,
    h("p", {}, "Only a name that has been claimed has a profile. Guests may play under this one."),
    h("a", { class: "button", href: `/?player=${encodeURIComponent(name)}` }, "Search the archive"),
  );

/** @param {() => unknown} onclick */
const failed = (onclick) =>
  message(
    "The ratings could not be loaded",
    h("p", {}, "The server is busy, or out of reach."),
    h("button", { onclick }, "Try again"),
  );
