import { sentence } from "../game/words.js";
import { byId, fill, h } from "./dom.js";

const NOTICE_MS = 6000;

/** @param {string} text Shown for a moment, and read out. */
export function notify(text) {
  const notice = h("p", { class: "notice" }, sentence(text));
  fill(byId("notices"), notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** @param {string} text For screen readers only. */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** @param {string} text */
export function setTitle(text) {
  document.title = `${text} · Highcard`;
}
