/** @typedef {(url: URL, signal: AbortSignal) => void} Show The signal ends with the visit. */

// Safari allows a hundred changes of address in thirty seconds, and scrubbing makes more.
const [BURST, BURST_MS, PAUSE_MS] = [30, 10_000, 400];

/** Whether this is one of the pages that any site may frame. */
export const embedded = location.pathname.startsWith("/embed/");

const visits = new EventTarget();
/** @type {number[]} When the address was lately rewritten. */
let rewrites = [];
let postponed = 0;

/** @param {string} path */
export function navigate(path) {
  history.pushState(null, "", path);
  visits.dispatchEvent(new Event("visit"));
}

/** @param {string} id */
export const gamePath = (id) => `/games/${encodeURIComponent(id)}`;

/** @param {string} id */
export const tournamentPath = (id) => `/tournaments/${encodeURIComponent(id)}`;

/** @param {string} name */
export const playerPath = (name) => `/players/${encodeURIComponent(name)}`;

/** @param {string} name */
export const queryText = (name) => new URLSearchParams(location.search).get(name);

/** @param {string} name */
export function queryNumber(name) {
  const text = queryText(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : null;
}

/**
 * Keep the address in step with the page, without a new entry in the history.
 * @param {Record<string, string | number | null>} fields Null leaves one out.
 * @param {unknown} [state] What Back and a reload should bring back beside the address.
 */
export function setQuery(fields, state = history.state) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(fields)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  clearTimeout(postponed);
  if (url.href === location.href && state === history.state) return;
  const rewrite = () => {
    rewrites.push(performance.now());
    history.replaceState(state, "", url);
  };
  rewrites = rewrites.filter((time) => time > performance.now() - BURST_MS);
  if (rewrites.length < BURST) rewrite();
  else postponed = setTimeout(rewrite, PAUSE_MS);
}

/** @param {Show} show */
export function startRouter(show) {
  let visit = new AbortController();
  const arrive = () => {
    clearTimeout(postponed);
    visit.abort();
    visit = new AbortController();
    show(new URL(location.href), visit.signal);
  };
  visits.addEventListener("visit", () => {
    arrive();
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  });
  addEventListener("popstate", arrive);
  addEventListener("click", followLink);
  arrive();
}

/** @param {MouseEvent} click */
function followLink(click) {
  const link = click.target instanceof Element ? click.target.closest("a") : null;
  const modified = click.ctrlKey || click.metaKey || click.shiftKey || click.altKey;
  if (!link || modified || link.hasAttribute("download") || link.origin !== location.origin) return;
  click.preventDefault();
  if (link.hash) document.getElementById(link.hash.slice(1))?.focus();
  else navigate(link.href);
}
