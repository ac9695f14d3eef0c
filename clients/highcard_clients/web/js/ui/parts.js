// Small pieces that several views share.

/** @import { Attributes, Child } from "./dom.js" */
import { playerPath } from "../router.js";
import { h, svg } from "./dom.js";

/** Copy the drawings into the page. Linked to, they are fetched for each use, and fail offline. */
export async function loadSprites() {
  const text = await fetch(new URL("../../sprites.svg", import.meta.url))
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (!text) throw new TypeError("the sprites could not be fetched");
  const { children } = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  document.body.append(svg("svg", { hidden: true }, ...children));
}

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** @param {string[]} names Of files in css/. */
export const loadStyles = (...names) => Promise.all(names.map(loadSheet));

/** @param {string} name */
function loadSheet(name) {
  const href = new URL(`../../css/${name}.css`, import.meta.url).href;
  const loading =
    sheets.get(name) ??
    new Promise((onload, reject) => {
      const onerror = () => reject(new TypeError(`the style sheet ${name} could not be fetched`));
      document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
    });
  sheets.set(name, loading);
  return loading;
}

/** @param {string} name Of a symbol in sprites.svg. */
export const sprite = (name) => `#${name}`;

/** @param {string} name */
export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: sprite(name) }));

/**
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const iconButton = (name, label, onclick) =>
  h("button", { class: "quiet square", "aria-label": label, title: label, onclick }, icon(name));

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const linkButton = (label, onclick) =>
  h("button", { type: "button", class: "link", onclick }, label);

/**
 * A name that gives up what it shares with the others first, when it has to be cut short.
 * @param {string} name
 * @param {(string | null)[]} others
 */
export function nameElement(name, others) {
  const letters = name.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
  const rivals = others.filter((other) => other !== name);
  const differs = letters.findIndex(
    (_, i) => !rivals.some((other) => other?.startsWith(letters.slice(0, i + 1).join(""))),
  );
  // A name that is the start of another differs by where it ends.
  const shared = differs < 0 ? letters.length - 1 : differs;
  if (shared < 3) return h("bdi", { class: "name", title: name }, name);
  const parts = [letters.slice(0, shared), letters.slice(shared)];
  return h(
    "bdi",
    { class: "name split", title: name },
    ...parts.map((part) => h("span", { class: "name" }, part.join(""))),
  );
}

/** @param {string} label */
export const clockMark = (label) =>
  h("span", { class: "late", role: "img", title: label, "aria-label": label }, icon("timer"));

/** @param {string} name That a key has been proved to hold. */
export function verifiedMark(name) {
  const label = `${name} is verified: see the profile`;
  const href = playerPath(name);
  return h("a", { class: "verified", href, title: label, "aria-label": label }, icon("verified"));
}

/**
 * A seat's number on its colour, the same on the table, in the chart and in the list of turns.
 * @param {number} seat
 */
export const seatToken = (seat) =>
  h("span", { class: "token", "data-seat": seat, "aria-hidden": "true" }, String(seat + 1));

/**
 * @param {string} text
 * @param {string} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) =>
  h("label", { class: "field" }, h("span", {}, label), control);

/**
 * @param {Attributes} attributes
 * @param {[string | number, string][]} options Each a value and its label.
 * @param {string | number} [chosen]
 */
export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    ...options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const message = (title, ...children) =>
  h("div", { class: "message" }, h("h1", {}, title), ...children);

/**
 * Ask before doing what cannot be undone.
 * @param {string} question
 * @param {string} consequence
 * @param {[string, string]} answers Yes, then no.
 * @param {() => unknown} act
 */
export function confirmFirst(question, consequence, [yes, no], act) {
  const confirm = () => {
    dialog.close();
    return act();
  };
  const buttons = [
    h("button", { class: "danger", onclick: confirm }, yes),
    h("button", { class: "quiet", onclick: () => dialog.close() }, no),
  ];
  const dialog = openDialog(
    question,
    h("p", {}, consequence),
    h("div", { class: "row" }, ...buttons),
  );
  return dialog;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const dialog = h("dialog", { "aria-label": title, onclose: ({ target }) => target.remove() });
  const close = iconButton("cross", "Close", () => dialog.close());
  dialog.append(h("div", { class: "heading" }, h("h2", {}, title), close));
  dialog.append(h("div", { class: "dialog-body" }, ...children));
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
  return dialog;
}
