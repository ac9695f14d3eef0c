// Builds the one file of others' code that the browser loads, from the versions in package.json.
// With --check, it fails if the committed file is not what they give.

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { buildSync } from "esbuild";

const TARGET = "highcard_clients/web/js/verify/vendor/noble.js";
const ENTRY = `
  import { hashes } from "@noble/ed25519";
  import { sha512 } from "@noble/hashes/sha2.js";
  hashes.sha512 = sha512;
  export { getPublicKey, Point, sign, verify } from "@noble/ed25519";
  export { sha256 } from "@noble/hashes/sha2.js";
`;

const notices = ["@noble/ed25519", "@noble/hashes"].map((name) => {
  const read = (file) => readFileSync(`node_modules/${name}/${file}`, "utf8");
  return `${name} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE").trim()}`;
});
const [{ text }] = buildSync({
  stdin: { contents: ENTRY, resolveDir: "." },
  banner: { js: `/*! Built by "npm run vendor". Do not edit.\n\n${notices.join("\n\n")}\n*/` },
  bundle: true,
  format: "esm",
  legalComments: "none",
  minify: true,
  write: false,
}).outputFiles;

if (!process.argv.includes("--check")) writeFileSync(TARGET, text);
else if (readFileSync(TARGET, "utf8") !== text) {
  process.stderr.write(`${TARGET} is not what package.json pins: run "npm run vendor"\n`);
  process.exitCode = 1;
}
