"""Students' programs, written apart from the engine, each with at most one mistake."""

from highcard.cards.shuffles import gcc_shuffle, msvc_shuffle

FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]

# Each mistake, with the one rule that it breaks.
GAME_MISTAKES = {
    "other suit order": "deck_order",
    "ace last": "deck_order",
    "prints decks from the bottom": "deck_order",
    "omits the fresh deck": "deck_order",
    "other library": "shuffle",
    "never shuffles": "shuffle",
    "swap loses a card": "shuffle",
    "omits the shuffled deck": "shuffle",
    "jack 11": "points",
    "ace 1": "points",
    "prints ace 1": "points",
    "three at a time": "deal",
    "second is dealt first": "deal",
    "deals from the bottom": "deal",
    "second draws first": "draw",
    "shifts the hand": "draw",
    "draws from the bottom": "draw",
    "never draws": "draw",
    "diamonds high": "choice",
    "plays the first slot": "choice",
    "plays the lowest": "choice",
    "king beats ten": "winner",
    "ties go to the first": "winner",
    "no star": "winner",
    "stars the loser": "winner",
    "scores one card": "score",
    "scores a point": "score",
    "both score ties": "score",
    "stops with the deck": "turns",
    "one turn too few": "turns",
    "one turn too many": "turns",
    "counts from 0": "turns",
    "skips printing a turn": "turns",
    "names the loser": "result",
    "prints the margin": "result",
    "no result": "result",
}


def game(seed, mistake="", names=("North", "South")):
    def points(card, *, printed=False):
        face = card[:-1]
        if face == "A":
            return 1 if mistake == "ace 1" or (printed and mistake == "prints ace 1") else 15
        if face == "J" and mistake == "jack 11":
            return 11
        return int(face) if face.isdigit() else 10

    def strength(card):
        suits = "CHSD" if mistake == "diamonds high" else "DSHC"
        return points(card), FACES.index(card[:-1]), suits.index(card[-1])

    def show(card):
        return f"{card}[{points(card, printed=True)}]" if card else "_____"

    def show_deck():
        cards = deck if mistake == "prints decks from the bottom" else deck[::-1]
        return ["  ".join(map(show, cards[at : at + 13])) for at in range(0, 52, 13)] + [""]

    def table(turn, star=None):
        seats = (
            f"{names[seat]}{'*' if seat == star else ' '} "
            f"{' '.join(map(show, hands[seat]))} ({scores[seat]})"
            for seat in (0, 1)
        )
        return f"{turn - (mistake == 'counts from 0')}) {' - '.join(seats)}"

    def choose(hand):
        held = [card for card in hand if card]
        if mistake == "plays the first slot":
            return held[0]
        return (min if mistake == "plays the lowest" else max)(held, key=strength)

    faces = FACES[1:] + FACES[:1] if mistake == "ace last" else FACES
    suits = "CDHS" if mistake == "other suit order" else "CHSD"
    deck = [face + suit for suit in suits for face in faces]
    lines = [] if mistake == "omits the fresh deck" else show_deck()
    if mistake == "reverses before the shuffle":
        deck.reverse()
    if mistake != "never shuffles":
        (msvc_shuffle if mistake == "other library" else gcc_shuffle)(deck, seed)
    if mistake == "reverses after the shuffle":
        deck.reverse()
    if mistake == "swap loses a card":
        deck[seed % 51] = deck[seed % 51 + 1]
    lines += [] if mistake == "omits the shuffled deck" else show_deck()
    if mistake == "deals from the bottom":
        deck.reverse()

    hands, scores = ([], []), [0, 0]
    order = {"three at a time": "000111", "second is dealt first": "101010"}.get(mistake, "010101")
    for seat in order:
        hands[int(seat)].append(deck.pop())
    last = {"stops with the deck": 23, "one turn too few": 25, "never draws": 3}.get(mistake, 26)
    for turn in range(1, last + 1):
        before = table(turn)
        played = [choose(hand) for hand in hands]
        for hand, card in zip(hands, played, strict=True):
            hand[hand.index(card)] = None
            if mistake == "shifts the hand":
                hand.sort(key=lambda slot: slot is None)
        values = [points(card) for card in played]
        first, second = map(strength, played) if mistake == "king beats ten" else values
        winner = None if first == second else int(second > first)
        if winner is None and mistake == "ties go to the first":
            winner = 0
        if winner is not None:
            gains = {"scores one card": max(values), "scores a point": 1}
            scores[winner] += gains.get(mistake, sum(values))
        elif mistake == "both score ties":
            scores = [score + values[0] for score in scores]
        star = None if mistake == "no star" else winner
        if star is not None and mistake == "stars the loser":
            star = 1 - star
        if not (mistake == "skips printing a turn" and turn == seed % 25 + 1):
            lines += [before, table(turn, star), ""]
        for hand in hands[:: -1 if mistake == "second draws first" else 1]:
            if deck and mistake != "never draws":
                hand[hand.index(None)] = deck.pop(0 if mistake == "draws from the bottom" else -1)
    if mistake == "one turn too many":
        lines += [table(27), table(27), ""]

    best = max(scores)
    name = names[scores.index(min(scores) if mistake == "names the loser" else best)]
    figure = best - min(scores) if mistake == "prints the margin" else best
    if mistake != "no result":
        lines.append(f"Tie {figure}" if scores[0] == scores[1] else f"Winner {name} {figure}")
    return "\n".join(lines) + "\n"


DEALING_MISTAKES = {
    "other suit order": "deck_order",
    "from the bottom": "deck_order",
    "never shuffles": "shuffle",
    "swap loses a card": "shuffle",
    "other library": "shuffle",
}
DEAL_MISTAKES = {"in blocks": "deal", "equal hands only": "deal", "prints backwards": "deal"}


def _decks(packs, seed, mistake):
    suits = ["Clubs", "Diamonds", "Hearts", "Spades"]
    if mistake == "other suit order":
        suits = suits[1:] + suits[:1]
    fresh = [f"{face} of {suit}" for suit in suits for face in "A23456789TJQK"] * packs
    if mistake == "from the bottom":
        fresh.reverse()
    shuffled = fresh.copy()
    if mistake != "never shuffles":
        (gcc_shuffle if mistake == "other library" else msvc_shuffle)(shuffled, seed)
    if mistake == "swap loses a card":
        shuffled[3] = next(card for card in shuffled if card != shuffled[3])
    return fresh[::-1], shuffled[::-1]


def deck(seed, mistake=""):
    decks = [*_decks(2, seed, mistake), *_decks(1, seed + 1, mistake)]
    return "\n\n".join(" ".join(f"{card} /" for card in cards) for cards in decks) + "\n"


def deal(seed, count, mistake=""):
    parts = []
    for state, cards in zip(("unshuffled", "SHUFFLED"), _decks(1, seed, mistake), strict=True):
        if mistake == "equal hands only":
            cards = cards[: 52 // count * count]
        hands = [cards[seat::count] for seat in range(count)]
        if mistake == "in blocks":
            rest = iter(cards)
            hands = [[next(rest) for _ in hand] for hand in hands]
        if mistake == "prints backwards":
            hands = [hand[::-1] for hand in hands]
        listed = "".join(f"Hand = ( {', '.join(hand)} )\n" for hand in hands)
        parts.append(f"Here are our hands, from {state} deck:\n{listed}")
    return "\n".join(parts)


def wrapped(text, width):
    """As a console breaks lines: anywhere, and with no space left at a line's end."""
    rows = (
        line[at : at + width] for line in text.split("\n") for at in range(0, len(line) or 1, width)
    )
    return "\n".join(row.rstrip() for row in rows)
