// A strategy in JavaScript. Try: highcard arena "cmd:node examples/my_bot.mjs" highest
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: stdin })) {
  stdout.write(`${choose(JSON.parse(line))}\n`);
}

/** Keep cards near 6 for the end, when `highest` has only low cards left. */
function choose(view) {
  const worth = (card) => (view.cards_left ? Math.abs(points(card) - 6) : points(card));
  const [[slot]] = view.playable.sort(([, one], [, other]) => worth(other) - worth(one));
  return slot;
}

function points(card) {
  const face = card.slice(0, -1);
  return face === "A" ? 15 : Number(face) || 10;
}
