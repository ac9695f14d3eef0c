// Small pieces that several views share.

/** @import { Attributes, Child } from "./dom.js" */
import { h, svg } from "./dom.js";

/** Copy the drawings into the page. Linked to, they are fetched for each use, and fail offline. */
export async function loadSprites() {
  const text = await (await fetch("/static/sprites.svg")).text();
  const { children } = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  document.body.append(svg("svg", { hidden: true }, ...children));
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

/** @param {string | null} value */
export const nameInput = (value) =>
  h("input", {
    name: "name",
    value,
    required: true,
    pattern: "\\S{0,31}[^\\s*]",
    title: "One word of up to 32 characters, not ending in *",
    autocomplete: "nickname",
    spellcheck: "false",
  });

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const message = (title, ...children) =>
  h("div", { class: "message" }, h("h1", {}, title), ...children);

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
