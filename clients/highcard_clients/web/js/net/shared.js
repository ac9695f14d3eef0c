/** @import { Connection } from "./connection.js" */

/**
 * A connection follows a thing only once, so the parts of a page that show it must share.
 * @template {unknown[]} News
 * @param {(id: string, signal: AbortSignal, tell: (...news: News) => void, connection: Connection) => void} follow
 * @returns {(connection: Connection, id: string, signal: AbortSignal, listener: (...news: News) => void) => void}
 */
export function shared(follow) {
  /** @type {Map<string, {listeners: Set<(...news: News) => void>, done: AbortController, latest?: News}>} */
  const followed = new Map();
  return (connection, id, signal, listener) => {
    if (signal.aborted) return;
    const entry = followed.get(id) ?? { listeners: new Set(), done: new AbortController() };
    entry.listeners.add(listener);
    signal.addEventListener("abort", () => {
      entry.listeners.delete(listener);
      if (entry.listeners.size > 0) return;
      followed.delete(id);
      entry.done.abort();
    });
    if (followed.has(id)) {
      return queueMicrotask(() => signal.aborted || (entry.latest && listener(...entry.latest)));
    }
    followed.set(id, entry);
    /** @param {News} news */
    const tell = (...news) => {
      entry.latest = news;
      for (const each of entry.listeners) each(...news);
    };
    follow(id, entry.done.signal, tell, connection);
  };
}
