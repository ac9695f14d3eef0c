"""What Highcard itself prints for the decks that another program had."""

from collections.abc import Sequence

from highcard.cards.deck import Deck
from highcard.cards.player import house_slot
from highcard.game.commands import DealOut, Join, Play, Settings
from highcard.game.dealer import Dealer
from highcard.rulesets.highcard.events import GameCreated
from highcard.rulesets.highcard.transcript import transcript
from highcard.rulesets.highcard.turns import HOUSE_RULE
from highcard.streams.recorder import Recorder
from highcard.teaching.decks import packs_in


class _StackedDealer(Dealer):
    def __init__(self, decks: Sequence[Sequence[str]]) -> None:
        super().__init__("")
        self._decks = decks

    def shuffled(
        self, created: GameCreated, deck: Deck, number: int = 0, entropy: Sequence[str] = ()
    ) -> tuple[str, ...]:
        return tuple(self._decks[number])


def game_transcript(deck: Sequence[str], names: Sequence[str]) -> str:
    recorder = Recorder.create("", Settings(bots=2), "", _StackedDealer([deck]))
    for name in names:
        recorder.run(Join(name, HOUSE_RULE), "")
    game = recorder.state
    for turn in range(1, game.turns + 1):
        for seat, player in enumerate(game.players):
            recorder.run(Play(seat, turn, house_slot(player.slots), "bot"), "")
    return transcript(entry.event for entry in recorder.entries)


def dealing_transcript(decks: Sequence[Sequence[str]], hands: int | None) -> str:
    """`hands` is None for `deck`."""
    settings = Settings(
        kind="deal" if hands else "deck",
        seats=hands or 1,
        packs=packs_in(decks[0]),
        repeat_packs=packs_in(decks[1]) if len(decks) > 1 else None,
    )
    recorder = Recorder.create("", settings, "", _StackedDealer(decks))
    recorder.run(DealOut(), "")
    return transcript(entry.event for entry in recorder.entries)
