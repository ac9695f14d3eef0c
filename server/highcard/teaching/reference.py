"""What Highcard itself prints for the decks that another program had."""

from collections.abc import Sequence

from highcard.cards.player import highest_slot
from highcard.game.commands import Join, Move, Settings
from highcard.game.dealer import Dealer
from highcard.game.events import GameCreated
from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.events import Dealing, DealOut
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.rulesets.highcard.state import classic
from highcard.rulesets.highcard.strategies import HIGHEST
from highcard.teaching.decks import packs_in


class _StackedDealer(Dealer):
    def __init__(self, decks: Sequence[Sequence[str]]) -> None:
        super().__init__("")
        self._decks = decks

    def shuffled(
        self,
        created: GameCreated,
        cards: Sequence[str],
        number: int = 0,
        entropy: Sequence[str] = (),
    ) -> tuple[str, ...]:
        return tuple(self._decks[number])


def game_transcript(deck: Sequence[str], names: Sequence[str]) -> str:
    recorder = HIGHCARD.record("", Settings(bots=2), "", _StackedDealer([deck]))
    for name in names:
        recorder.run(Join(name, HIGHEST), "")
    game = classic(recorder.state)
    for turn in range(1, game.turns + 1):
        for seat, player in enumerate(game.players):
            recorder.run(Move(seat, turn, highest_slot(player.slots), "bot"), "")
    return transcript([entry.event for entry in recorder.entries])


def dealing_transcript(decks: Sequence[Sequence[str]], hands: int | None) -> str:
    """`hands` is None for `deck`."""
    settings = Dealing(
        kind="deal" if hands else "deck",
        seats=hands or 1,
        options={"packs": packs_in(decks[0])},
        repeat_packs=packs_in(decks[1]) if len(decks) > 1 else None,
    )
    recorder = HIGHCARD.record("", settings, "", _StackedDealer(decks))
    recorder.run(DealOut(), "")
    return transcript([entry.event for entry in recorder.entries])
