// A check's outcome in one sentence, the same wherever it is shown.

/** @import { Finding } from "./checking.js" */

/** @typedef {{tone: "passed" | "failed" | "skipped", text: string}} Verdict */

export const RULES_UNCHECKED = "The game's own rules were not checked: highcard audit does that";

export const ICONS = { passed: "check", failed: "cross", skipped: "dash" };

/**
 * @param {Finding} finding
 * @returns {Verdict}
 */
export function verdictOf(finding) {
  const { outcome, firstFailure, disputed, signer, signerKnown, fromFile, newKey } = finding;
  if (firstFailure?.name === "Ledger") {
    return {
      tone: "failed",
      text: `The ${fromFile ? "proof" : "server's ledger"} fails its check`,
    };
  }
  if (firstFailure) {
    const where = firstFailure.position ? ` at event ${firstFailure.position}` : "";
    if (disputed && fromFile) {
      const text = `The receipts and the log disagree${where}, and these files cannot show which is right`;
      return { tone: "skipped", text };
    }
    return { tone: "failed", text: `This record fails${where}` };
  }
  const limit = finding.rulesChecked ? "" : `. ${RULES_UNCHECKED}`;
  /** @type {(text: string) => Verdict} */
  const doubt = (text) => ({ tone: "skipped", text: text + limit });
  if (signer && signer === newKey) {
    return doubt("Not verified: it is signed by the server's new key, which you have not trusted");
  }
  if (signer && !signerKnown) {
    const what = fromFile ? "file" : "record";
    return doubt(`Signed by a key that you do not know: anyone can make such a ${what}`);
  }
  if (outcome === "skipped") return doubt("Only partly checked");
  return { tone: "passed", text: `Verified in this browser${limit}` };
}
