"""A game of any ruleset in words: how its table stands, and its rules."""

from collections.abc import Iterable, Mapping
from typing import cast

from highcard.engine.cards import PlayingCard
from highcard.engine.state import PileGame, in_hand_order
from highcard.game.commands import OptionValue
from highcard.protocol.rulesets import RulesetSummary
from highcard.text.wording import counted


def face_up(game: PileGame, pile: str) -> list[PlayingCard] | None:
    """Return a pile's cards as they are laid out, or None if the viewer may not see them."""
    if not (game.sees(None, pile) or game.piles[pile].seen_by == "owner"):
        return None
    if None in game.cards[pile]:
        return None
    cards = cast(list[PlayingCard], list(game.cards[pile]))
    return sorted(cards, key=in_hand_order) if game.piles[pile].look == "hand" else cards


def notes_of(game: PileGame, seat: int | None) -> list[str]:
    return [f"{note.name}: {note.value}" for note in game.notes.values() if note.seat == seat]


def position(game: PileGame) -> list[str]:
    """Return a line for the middle of the table, and one for each seat."""
    lines = ["On the table: " + ("; ".join(_belongings(game, None)) or "nothing")]
    for seat, score in enumerate(game.scores):
        held = "; ".join(_belongings(game, seat))
        lines.append(f"{game.name_of(seat)}, {counted(score, 'point')}{': ' * bool(held)}{held}")
    return lines


def outlook(game: PileGame, seat: int) -> list[str]:
    """Return what a player looks at before a move: the cards face up, the notes and their own."""
    middle = [pile for pile in _piles_of(game, None) if face_up(game, pile)]
    parts = [_held(game, pile) for pile in middle] + notes_of(game, None)
    own = [pile for pile in _piles_of(game, seat) if game.piles[pile].look != "stack"]
    lines = [f"On the table: {'; '.join(parts)}."] if parts else []
    return lines + [f"Your {_held(game, pile)}." for pile in own if game.cards[pile]]


def rules_text(ruleset: RulesetSummary, options: Mapping[str, OptionValue]) -> str:
    chosen = [
        f"{option.help}: {spelt(options.get(name, option.default))}"
        for name, option in ruleset.options.items()
    ]
    return "\n\n".join(filter(None, [ruleset.text, "\n".join(chosen)]))


def spelt(value: OptionValue) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _piles_of(game: PileGame, seat: int | None) -> Iterable[str]:
    return (pile for pile, made in game.piles.items() if made.seat == seat)


def _belongings(game: PileGame, seat: int | None) -> list[str]:
    piles = [_held(game, pile) for pile in _piles_of(game, seat) if game.cards[pile]]
    return piles + notes_of(game, seat)


def _held(game: PileGame, pile: str) -> str:
    name, cards = pile.partition(":")[0], face_up(game, pile)
    if not cards:
        return f"{name} of {counted(len(game.cards[pile]), 'card')}"
    if game.piles[pile].look == "stack" and len(cards) > 1:
        return f"{name} of {len(cards)} cards, {cards[-1]} on top"
    return f"{name} {' '.join(cards)}"
