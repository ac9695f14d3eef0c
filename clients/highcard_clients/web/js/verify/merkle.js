// The Merkle tree of RFC 6962, and reading one from C2SP's tiles.

/** @import { Bytes } from "./hashing.js" */
import { sha256, toHex } from "./hashing.js";

/**
 * @typedef {{size: number, root: Bytes}} Head
 * @typedef {(path: string) => Promise<Bytes>} Tiles Gives the file at `tile/` and this path.
 */

const TILE_WIDTH = 256;

/** @type {(left: Bytes, right: Bytes) => Bytes} */
const parent = (left, right) => sha256(Uint8Array.of(1), left, right);

/** @param {number} size Above 1. The left part of a tree has this many leaves. */
function leftSize(size) {
  let left = 1;
  while (left * 2 < size) left *= 2;
  return left;
}

/**
 * @param {Head} head
 * @param {number} index
 * @param {Bytes} entry
 * @param {Bytes[]} path From the leaf's sibling upwards.
 */
export function includes({ size, root }, index, entry, path) {
  const onTheRight = [];
  while (size > 1) {
    const left = leftSize(size);
    onTheRight.unshift(index >= left);
    [index, size] = index >= left ? [index - left, size - left] : [index, left];
  }
  if (index >= size || path.length !== onTheRight.length) return false;
  let hash = sha256(Uint8Array.of(0), entry);
  for (const [level, sibling] of path.entries()) {
    hash = onTheRight[level] ? parent(sibling, hash) : parent(hash, sibling);
  }
  return toHex(hash) === toHex(root);
}

/**
 * Whether a tree starts with an earlier one. Both roots are worked out from the same hashes, so
 * the tiles need not be trusted.
 * @param {Head} later
 * @param {Head} earlier
 * @param {Tiles} tiles
 */
export async function extendsTree(later, earlier, tiles) {
  if (earlier.size === 0) return true;
  if (earlier.size >= later.size) {
    return earlier.size === later.size && toHex(earlier.root) === toHex(later.root);
  }
  const hashOf = subtreesIn(tiles, later.size);
  /** @type {(start: number, stop: number) => Promise<[Bytes, Bytes]>} The hash then, and now. */
  const both = async (start, stop) => {
    if (stop === earlier.size) {
      const unchanged = await hashOf(start, stop);
      return [unchanged, unchanged];
    }
    const middle = start + leftSize(stop - start);
    if (earlier.size <= middle) {
      const [then, now] = await both(start, middle);
      return [then, parent(now, await hashOf(middle, stop))];
    }
    const [left, [then, now]] = [await hashOf(start, middle), await both(middle, stop)];
    return [parent(left, then), parent(left, now)];
  };
  const [then, now] = await both(0, later.size);
  return toHex(then) === toHex(earlier.root) && toHex(now) === toHex(later.root);
}

/**
 * @param {Tiles} tiles
 * @param {number} size Of the whole tree.
 */
function subtreesIn(tiles, size) {
  /** @type {Map<string, Bytes>} */
  const fetched = new Map();
  /** @type {(start: number, stop: number) => Promise<Bytes>} */
  const hashOf = async (start, stop) => {
    const leaves = stop - start;
    const level = [0, 1, 2, 3, 4, 5, 6].find((n) => TILE_WIDTH ** n === leaves);
    if (level === undefined) {
      const middle = start + leftSize(leaves);
      return parent(await hashOf(start, middle), await hashOf(middle, stop));
    }
    const [number, place] = [
      Math.floor(start / leaves / TILE_WIDTH),
      (start / leaves) % TILE_WIDTH,
    ];
    const path = tilePath(level, number, Math.floor(size / leaves) - number * TILE_WIDTH);
    const tile = fetched.get(path) ?? (await tiles(path));
    fetched.set(path, tile);
    return tile.slice(place * 32, place * 32 + 32);
  };
  return hashOf;
}

/**
 * @param {number} level
 * @param {number} number
 * @param {number} hashes How many its level has from this tile on.
 */
function tilePath(level, number, hashes) {
  const digits = String(number);
  const groups = digits.padStart(Math.ceil(digits.length / 3) * 3, "0");
  const partial = hashes < TILE_WIDTH ? `.p/${hashes}` : "";
  return `${level}/${groups.replace(/\d{3}(?=\d)/g, "x$&/")}${partial}`;
}
