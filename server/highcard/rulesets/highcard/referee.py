"""The rules of the classic game, and of `deal` and `deck`."""

from collections.abc import Sequence, Set
from functools import cache
from itertools import count

from highcard.cards.card import BY_CODE, Card
from highcard.cards.deck import Deck
from highcard.cards.player import SLOTS, highest_slot
from highcard.errors import Refusal
from highcard.game.commands import Choice, Command, Move
from highcard.game.events import GameFinished, PlayerJoined
from highcard.game.referee import Referee, check_mover
from highcard.game.state import places_of, winners_of
from highcard.game.strategies import AnyStrategy, choose
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.seat_view import turn_winner
from highcard.rulesets.highcard.state import ClassicGame
from highcard.rulesets.highcard.strategies import HIGHEST, highest
from highcard.streams.stream import Event


class ClassicReferee(Referee[ClassicGame]):
    def choose(
        self, game: ClassicGame, seat: int, name: str, strategy: AnyStrategy, luck: float
    ) -> Choice:
        # This one needs no view, and to make none saves a tenth of a simulated game.
        if strategy is highest:
            return highest_slot(game.players[seat].slots)
        return choose(name, strategy, game.seat_view(seat, luck), game.id)

    def _start(self, game: ClassicGame, entrants: Sequence[PlayerJoined], at: str) -> list[Event]:
        created, seq = game.created, count(game.seq + 2)
        fresh = _fresh_deck(created.packs)
        cards = self.dealer.shuffled(created, fresh, 0, [one.entropy or "" for one in entrants])
        events: list[Event] = [
            e.DeckRestocked(next(seq), at, created.packs, Deck.GAME_SUITS),
            e.DeckShuffled(next(seq), at, cards),
        ]
        for index, card in enumerate(cards[: SLOTS * created.seats]):
            slot, seat = divmod(index, created.seats)
            events.append(e.CardDealt(next(seq), at, seat, slot, card))
        return events

    def _move(self, game: ClassicGame, move: Move, at: str) -> list[Event]:
        slot = move.choice
        if not isinstance(slot, int):
            raise Refusal("wrong_ruleset", "this is the classic game, whose moves are `play`")
        card = _legal_card(game, move, slot)
        played = e.CardPlayed(game.seq + 1, at, move.seat, move.by, move.prompt, slot, card.code)
        return [played] if game.chosen.count(None) > 1 else self._resolve(game, played)

    def _resolve(self, game: ClassicGame, last: e.CardPlayed) -> list[Event]:
        at, seq = last.at, last.seq + 1
        plays, points = [], []
        for chosen in game.chosen:
            played = chosen or last
            assert played.slot is not None and played.card, "deciding needs the full log"
            plays.append(e.ShownPlay(played.seat, played.slot, played.card))
            points.append(BY_CODE[played.card].points)
        winner = turn_winner(points)
        events: list[Event] = [last, e.TurnResolved(seq, at, last.turn, tuple(plays), winner)]
        scores = [player.score for player in game.players]
        if winner is not None:
            pot = sum(points)
            scores[winner] += pot
            seq += 1
            events.append(e.ScoreChanged(seq, at, winner, pot, scores[winner]))
        # Hands are full while the deck lasts, so the slot just played is the first empty one.
        for shown, card in zip(plays, game.deck, strict=False):
            seq += 1
            events.append(e.CardDealt(seq, at, shown.seat, shown.slot, card.code))
        if last.turn == game.turns:
            events.append(self._ending(seq + 1, at, scores, game.resigned))
        return events

    def _finished(self, game: ClassicGame, seq: int, at: str, resigned: Set[int]) -> GameFinished:
        return self._ending(seq, at, game.scores, resigned)

    def _ending(self, seq: int, at: str, scores: Sequence[int], resigned: Set[int]) -> GameFinished:
        winners = winners_of(places_of(scores, resigned))
        return GameFinished(seq, at, tuple(scores), winners, self.dealer.secret)

    def _other(self, game: ClassicGame, command: Command, at: str) -> list[Event]:
        """`DealOut`: deal everything out, restock, shuffle, and deal it again."""
        created = game.created
        if created.kind == "game" or game.status != "waiting":
            raise Refusal("bad_request", "only a new `deal` or `deck` can be dealt out")
        seq = count(game.seq + 1)
        events: list[Event] = []
        for number, packs in enumerate(filter(None, (created.packs, created.repeat_packs))):
            cards = tuple(card.code for card in Deck(packs))
            for shuffle in (False, True):
                events.append(e.DeckRestocked(next(seq), at, packs, Deck.DEALER_SUITS))
                if shuffle:
                    cards = self.dealer.shuffled(created, cards, number)
                    events.append(e.DeckShuffled(next(seq), at, cards))
                for index, card in enumerate(cards):
                    slot, seat = divmod(index, created.seats)
                    events.append(e.CardDealt(next(seq), at, seat, slot, card))
        return [*events, self._ending(next(seq), at, (), set())]


@cache
def _fresh_deck(packs: int) -> tuple[str, ...]:
    return tuple(card.code for card in Deck(packs, suits=Deck.GAME_SUITS))


def _legal_card(game: ClassicGame, move: Move, slot: int) -> Card:
    seat, turn = move.seat, move.prompt
    entrant = game.entrants[seat] if 0 <= seat < len(game.entrants) else None
    if entrant is None:
        raise Refusal("not_seated", f"nobody holds seat {seat}")
    if game.status != "playing":
        raise Refusal("wrong_turn", f"the game has {'ended' if game.ending else 'not started'}")
    if turn != game.turn:
        raise Refusal("wrong_turn", f"this is turn {game.turn}, not turn {turn}")
    if game.chosen[seat] is not None:
        raise Refusal("already_played", f"this seat has already played in turn {turn}")
    check_mover(game, entrant, move.by)
    slots = game.players[seat].slots
    card = slots[slot] if 0 <= slot < SLOTS else None
    if card is None:
        raise Refusal("empty_slot", f"slot {slot} holds no card")
    if (move.by == "clock" or entrant.bot == HIGHEST) and slot != highest_slot(slots):
        raise Refusal("bad_request", f"the highest card is due, and it is not in slot {slot}")
    return card
