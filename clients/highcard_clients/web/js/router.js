/** @typedef {(url: URL, signal: AbortSignal) => void} Show The signal ends with the visit. */

const visits = new EventTarget();

/** @param {string} path */
export function navigate(path) {
  history.pushState(null, "", path);
  visits.dispatchEvent(new Event("visit"));
}

/** @param {string} id */
export const gamePath = (id) => `/games/${encodeURIComponent(id)}`;

/**
 * Keep the address in step with the page, without a new entry in the history.
 * @param {string} name
 * @param {string | null} value
 */
export function setQuery(name, value) {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  if (url.href !== location.href) history.replaceState(null, "", url);
}

/** @param {Show} show */
export function startRouter(show) {
  let visit = new AbortController();
  const arrive = () => {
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
