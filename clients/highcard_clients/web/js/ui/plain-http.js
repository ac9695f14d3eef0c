import { remember } from "../storage.js";
import { byId, fill, h } from "./dom.js";

export function warnOfPlainHttp() {
  const warning = byId("plain-http");
  const text =
    "This server uses plain HTTP. Games, names and Verify all work, but someone on your network " +
    "could read or change this page itself.";
  const dismiss = h("button", { class: "quiet", onclick: () => fill(warning) }, "Got it");
  fill(warning, h("p", {}, text), dismiss);
  remember("told-of-http", true);
}
