import { h } from "./dom.js";
import { notify } from "./notices.js";
import { field, openDialog } from "./parts.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const QR_RETRY_MS = 2000;

/** @param {string} value */
export const textBox = (value) =>
  h("input", { value, readonly: true, onfocus: (event) => event.target.select() });

/**
 * A link that works on other devices, which one to the server's own loopback does not.
 * @param {string} path
 */
export const linkTo = (path) =>
  (document.documentElement.dataset.networkUrl ?? location.origin) + path;

/**
 * A link to copy or to scan.
 * @param {string} label
 * @param {string} url
 * @param {boolean} [open] Whether its QR code shows before it is asked for.
 */
export function linkToShare(label, url, open = false) {
  const draw = () => code.querySelector(".qr") ?? code.append(qrCode(url));
  /** @type {HTMLElement} */
  const code = h("details", { open, ontoggle: draw }, h("summary", { class: "hint" }, "QR code"));
  const button = h("button", { class: "quiet", onclick: () => copy(url, "link") }, "Copy");
  const row = h("div", { class: "row joined" }, field(label, textBox(url)), button);
  return h("div", { class: "share" }, row, code);
}

/** @param {string} url Of a game or a tournament, from `linkTo`. It may have a fragment. */
export function qrCode(url) {
  const picture = h("div", { role: "img", "aria-label": "The link as a QR code" });
  const hint = LOOPBACK.test(new URL(url).hostname)
    ? "Only this computer can open the link. To let phones in, serve with --host 0.0.0.0."
    : "Scan it with a phone's camera.";
  const element = h("figure", { class: "qr" }, picture, h("figcaption", { class: "hint" }, hint));
  const draw = async () => {
    const response = await fetch("/qr.svg", { headers: { "Highcard-Link": url } });
    if (response.status === 400) return element.remove();
    if (!response.ok) throw new Error("the server is busy");
    const drawing = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
    picture.append(drawing.documentElement);
  };
  const persist = () => {
    draw().catch(() => setTimeout(() => element.isConnected && persist(), QR_RETRY_MS));
  };
  persist();
  return element;
}

/**
 * @param {string} text
 * @param {string} noun
 * @returns {Promise<boolean>} False if it is left to the user.
 */
export async function copy(text, noun) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${noun} copied`);
    return true;
  } catch {
    // There is no clipboard outside a secure context.
    const box = textBox(text);
    openDialog(`Copy this ${noun}`, field(`The ${noun}`, box));
    box.focus();
    return false;
  }
}

/**
 * @param {Blob} contents
 * @param {string} name
 */
export function save(contents, name) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
