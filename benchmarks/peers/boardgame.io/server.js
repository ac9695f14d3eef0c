// usage: NODE_ENV=production node server.js
// The classic game and Hearts, with hidden hands, on boardgame.io's default in-memory store.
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

// One hand of Hearts with no pass. A card is suit * 13 + rank, and 0 is the two of clubs.
const suit = (card) => Math.floor(card / 13);
const penalty = (card) => (suit(card) === 3 ? 1 : card === 36 ? 13 : 0);

function offer(G, seat) {
  const { hand } = G.players[seat];
  const orAll = (cards) => (cards.length ? cards : [...hand]);
  let legal = hand.filter((card) => G.trick.length && suit(card) === suit(G.trick[0]));
  if (hand.includes(0)) legal = [0];
  else if (!G.trick.length) legal = orAll(hand.filter((card) => G.broken || suit(card) !== 3));
  else if (!legal.length) legal = orAll(hand.filter((card) => hand.length < 13 || !penalty(card)));
  G.players[seat].legal = legal;
  G.next = seat;
}

const hearts = {
  name: "hearts",
  setup({ random }) {
    const deck = random.Shuffle([...Array(52).keys()]);
    const G = { players: {}, trick: [], taken: [0, 0, 0, 0], broken: false, played: 0 };
    for (let seat = 0; seat < 4; seat++) {
      G.players[seat] = { hand: deck.slice(seat * 13, seat * 13 + 13), legal: [] };
    }
    offer(G, Math.floor(deck.indexOf(0) / 13));
    return G;
  },
  playerView: PlayerView.STRIP_SECRETS,
  turn: { maxMoves: 1, order: { first: ({ G }) => G.next, next: ({ G }) => G.next } },
  moves: {
    play: {
      client: false,
      move({ G, playerID }, card) {
        const me = G.players[playerID];
        if (!me.legal.includes(card)) return INVALID_MOVE;
        me.hand.splice(me.hand.indexOf(card), 1);
        me.legal = [];
        G.trick.push(card);
        G.broken ||= penalty(card) > 0;
        let next = (G.next + 1) % 4;
        if (++G.played % 4 === 0) {
          const best = Math.max(...G.trick.filter((one) => suit(one) === suit(G.trick[0])));
          next = (next + G.trick.indexOf(best)) % 4;
          G.taken[next] += G.trick.reduce((sum, one) => sum + penalty(one), 0);
          G.trick = [];
        }
        offer(G, next);
      },
    },
  },
  endIf({ G }) {
    if (G.played === 52) return G.taken.includes(26) ? G.taken.map((own) => 26 - own) : G.taken;
  },
};

const server = Server({ games: [game, hearts], origins: [Origins.LOCALHOST] });
// run() takes no host, and would listen on every interface.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(0).then(({ appServer }) => console.log(appServer.address().port));
