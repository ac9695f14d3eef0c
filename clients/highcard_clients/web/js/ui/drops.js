// Files that are dropped on any page, on their way to the page that opens them.

import { navigate } from "../router.js";
import { byId } from "./dom.js";

/** @type {File[]} */
let opened = [];

/** @param {File[]} files */
export function openFiles(files) {
  if (files.length === 0) return;
  opened = files;
  navigate("/?view=file");
}

/** The files that were last opened, once. */
export const takeOpened = () => opened.splice(0);

export function acceptDrops() {
  const hint = byId("drop-hint");
  const over = (/** @type {DragEvent} */ drag) => {
    if (!drag.dataTransfer?.types.includes("Files")) return;
    drag.preventDefault();
    hint.hidden = drag.type !== "dragover";
    if (drag.type === "drop") openFiles([...drag.dataTransfer.files]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, over);
  }
}
