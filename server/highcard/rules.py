"""All that a ruleset's file imports. docs/rulesets.md describes these names."""

from collections.abc import Generator
from typing import Any

from highcard.engine.cards import FACES, JOKER, SUITS, PlayingCard, card, pack
from highcard.engine.ruleset import ruleset
from highcard.engine.table import EVERYONE, NOBODY, OWNER, Ask, Pile, Table
from highcard.engine.view import View
from highcard.game.options import Option

# For annotations: what the rules return, and any helper that asks for a choice.
Asking = Generator[Ask | list[Ask], Any, Any]

__all__ = [
    "EVERYONE",
    "FACES",
    "JOKER",
    "NOBODY",
    "OWNER",
    "SUITS",
    "Ask",
    "Asking",
    "Option",
    "Pile",
    "PlayingCard",
    "Table",
    "View",
    "card",
    "pack",
    "ruleset",
]
