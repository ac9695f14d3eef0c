"""Taking and leaving seats, and the start of the game when the last seat is taken."""

from highcard.cards.deck import Deck
from highcard.cards.player import SLOTS
from highcard.errors import Refusal
from highcard.game.commands import Join, Leave
from highcard.game.dealer import Dealer
from highcard.game.limits import MAX_ENTROPY_LENGTH, MAX_STRATEGY_LENGTH
from highcard.game.names import checked_name, is_inert, recorded_name
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.state import Game


def join(game: Game, command: Join, at: str, dealer: Dealer) -> list[e.Event]:
    name = recorded_name(command.name) if command.recorded else checked_name(command.name)
    bot, entropy = command.bot, command.entropy
    if bot is not None and not (0 < len(bot) <= MAX_STRATEGY_LENGTH and is_inert(bot)):
        raise Refusal(
            "bad_request", f"a strategy's name has 1 to {MAX_STRATEGY_LENGTH} plain characters"
        )
    if entropy is not None and (bot or not 0 < len(entropy) <= MAX_ENTROPY_LENGTH):
        raise Refusal(
            "bad_request", f"entropy is 1 to {MAX_ENTROPY_LENGTH} characters, from a remote seat"
        )
    joined = e.PlayerJoined(game.seq + 1, at, free_seat(game, bot=bool(bot)), name, bot, entropy)
    if game.entrants.count(None) > 1:
        return [joined]
    return [joined, *_start(game, joined, dealer)]


def free_seat(game: Game, *, bot: bool = False) -> int:
    """Return the seat that the next to join would take."""
    if game.status == "aborted":
        raise Refusal("game_over", "the game was aborted")
    if game.created.kind == "game":
        for seat, entrant in enumerate(game.entrants):
            if entrant is None and game.is_bot(seat) == bot:
                return seat
    raise Refusal("table_full", "every seat is taken")


def leave(game: Game, command: Leave, at: str) -> list[e.Event]:
    if game.ending:
        raise Refusal("game_over", "the game has ended")
    if game.status != "waiting":
        raise Refusal("already_started", "the game has started; resign instead")
    name = remote_entrant(game, command.seat).name
    return [e.PlayerLeft(game.seq + 1, at, command.seat, name)]


def remote_entrant(game: Game, seat: int) -> e.PlayerJoined:
    entrant = game.entrants[seat] if 0 <= seat < len(game.entrants) else None
    if entrant is None or entrant.bot:
        raise Refusal("not_seated", f"no remote player holds seat {seat}")
    return entrant


def _start(game: Game, last: e.PlayerJoined, dealer: Dealer) -> list[e.Event]:
    created, at = game.created, last.at
    entropy = [(entrant or last).entropy or "" for entrant in game.entrants]
    cards = dealer.shuffled(created, Deck(created.packs, suits=Deck.GAME_SUITS), entropy=entropy)
    events: list[e.Event] = [
        e.DeckRestocked(last.seq + 1, at, created.packs, Deck.GAME_SUITS),
        e.DeckShuffled(last.seq + 2, at, cards),
    ]
    for index, card in enumerate(cards[: SLOTS * created.seats]):
        slot, seat = divmod(index, created.seats)
        events.append(e.CardDealt(last.seq + 3 + index, at, seat, slot, card))
    return events
