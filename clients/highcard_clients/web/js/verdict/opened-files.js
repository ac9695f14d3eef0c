// The files that were last opened in this tab, kept so that a reload shows them again.

const NAME = "highcard.opened";
// What session storage is sure to hold. The longest game's archive is a fifth of it.
const MOST_BYTES = 2 * 2 ** 20;

/**
 * @param {File[]} files
 * @returns {Promise<string>} What the address calls them.
 */
export async function keepFiles(files) {
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) return id;
  const kept = [];
  for (const file of files) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    kept.push([file.name, btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))]);
  }
  try {
    sessionStorage.setItem(NAME, JSON.stringify({ id, kept }));
  } catch {
    // A reload then says that they were not kept.
  }
  return id;
}

/**
 * @param {string} [id] By default, whichever were opened last.
 * @returns {File[]}
 */
export function keptFiles(id) {
  try {
    /** @type {{id: string, kept: [string, string][]}} */
    const last = JSON.parse(sessionStorage.getItem(NAME) ?? "");
    if (id && id !== last.id) return [];
    return last.kept.map(
      ([name, text]) => new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))], name),
    );
  } catch {
    return [];
  }
}
