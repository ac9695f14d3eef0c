// usage: NODE_ENV=production node server.js
// The classic game with hidden hands, on boardgame.io's default in-memory store.
const { INVALID_MOVE, PlayerView, ActivePlayers } = require("boardgame.io/core");
const { Server, Origins } = require("boardgame.io/server");

const points = (card) => (card % 13 === 0 ? 15 : Math.min((card % 13) + 1, 10));

function setup({ random }) {
  const deck = random.Shuffle([...Array(52).keys()]);
  const players = { 0: { hand: [], chosen: null }, 1: { hand: [], chosen: null } };
  for (let i = 0; i < 6; i++) players[i % 2].hand.push(deck.pop());
  return { secret: { deck }, players, score: [0, 0], last: null, turn: 1 };
}

function play({ G, playerID }, slot) {
  const me = G.players[playerID];
  if (me.chosen !== null || me.hand[slot] == null) return INVALID_MOVE;
  me.chosen = slot;
  const seats = [G.players[0], G.players[1]];
  if (seats.some((seat) => seat.chosen === null)) return;
  G.last = seats.map((seat) => seat.hand[seat.chosen]);
  for (const seat of seats) {
    seat.hand[seat.chosen] = G.secret.deck.pop() ?? null;
    seat.chosen = null;
  }
  const [a, b] = G.last.map(points);
  if (a !== b) G.score[a > b ? 0 : 1] += a + b;
  G.turn++;
}

const game = {
  name: "highcard",
  setup,
  playerView: PlayerView.STRIP_SECRETS,
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { play: { move: play, client: false, ignoreStaleStateID: true } },
  endIf: ({ G }) => (G.turn > 26 ? { score: G.score } : undefined),
};

const server = Server({ games: [game], origins: [Origins.LOCALHOST] });
// run() takes no host, and would listen on every interface.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(0).then(({ appServer }) => console.log(appServer.address().port));
