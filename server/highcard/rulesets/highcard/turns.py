"""Playing cards, resolving turns, resigning and finishing."""

from collections.abc import Sequence, Set
from typing import Final

from highcard.cards.card import BY_CODE, Card
from highcard.cards.player import SLOTS, house_slot
from highcard.errors import Refusal
from highcard.game.commands import Play, Resign
from highcard.game.dealer import Dealer
from highcard.game.seating import remote_entrant
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.state import Game

# The strategy that the clock plays, and the only one whose every play an audit checks.
HOUSE_RULE: Final = "highest"


def play(game: Game, command: Play, at: str, dealer: Dealer) -> list[e.Event]:
    card = _legal_card(game, command)
    played = e.CardPlayed(
        game.seq + 1, at, command.seat, command.turn, command.by, command.slot, card.code
    )
    if game.chosen.count(None) > 1:
        return [played]
    return _resolve(game, played, dealer)


def resign(game: Game, command: Resign, at: str, dealer: Dealer) -> list[e.Event]:
    name = remote_entrant(game, command.seat).name
    if command.seat in game.resigned:
        raise Refusal("already_resigned", "this seat has resigned")
    if game.ending:
        raise Refusal("game_over", "the game has ended")
    if game.status == "waiting":
        raise Refusal("not_started", "the game has not started; leave instead")
    events: list[e.Event] = [e.PlayerResigned(game.seq + 1, at, command.seat, name)]
    resigned = game.resigned | {command.seat}
    if len(resigned) == game.created.seats - 1:
        events.append(_finished(game.seq + 2, at, game.scores, resigned, dealer))
    return events


def _legal_card(game: Game, command: Play) -> Card:
    seat, turn, slot, by = command.seat, command.turn, command.slot, command.by
    entrant = game.entrants[seat] if 0 <= seat < len(game.entrants) else None
    if entrant is None:
        raise Refusal("not_seated", f"nobody holds seat {seat}")
    if game.status != "playing":
        raise Refusal("wrong_turn", f"the game has {'ended' if game.ending else 'not started'}")
    if turn != game.turn:
        raise Refusal("wrong_turn", f"this is turn {game.turn}, not turn {turn}")
    if game.chosen[seat] is not None:
        raise Refusal("already_played", f"this seat has already played in turn {turn}")
    if (by == "bot") != (entrant.bot is not None):
        raise Refusal("not_seated", f"a play by {by!r} cannot come from seat {seat}")
    if by == "player" and seat in game.resigned:
        raise Refusal("already_resigned", "this seat has resigned")
    slots = game.players[seat].slots
    card = slots[slot] if 0 <= slot < SLOTS else None
    if card is None:
        raise Refusal("empty_slot", f"slot {slot} holds no card")
    if (by == "clock" or entrant.bot == HOUSE_RULE) and slot != house_slot(slots):
        raise Refusal("bad_request", f"the house rule is due, and it does not play slot {slot}")
    return card


def _resolve(game: Game, last: e.CardPlayed, dealer: Dealer) -> list[e.Event]:
    at, seq = last.at, last.seq + 1
    plays, points = [], []
    for chosen in game.chosen:
        played = chosen or last
        assert played.slot is not None and played.card is not None, "deciding needs the full log"
        plays.append(e.ShownPlay(played.seat, played.slot, played.card))
        points.append(BY_CODE[played.card].points)
    most = max(points)
    winner = points.index(most) if points.count(most) == 1 else None
    events: list[e.Event] = [last, e.TurnResolved(seq, at, last.turn, tuple(plays), winner)]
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
        events.append(_finished(seq + 1, at, scores, game.resigned, dealer))
    return events


def _finished(
    seq: int, at: str, scores: Sequence[int], resigned: Set[int], dealer: Dealer
) -> e.GameFinished:
    standing = [seat for seat in range(len(scores)) if seat not in resigned]
    best = max(scores[seat] for seat in standing)
    winners = tuple(seat for seat in standing if scores[seat] == best)
    return e.GameFinished(seq, at, tuple(scores), winners, dealer.secret)
