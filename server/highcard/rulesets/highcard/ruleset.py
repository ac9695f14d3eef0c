"""The classic game and its format, as the rest of Highcard sees them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, get_args

import msgspec

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC, Settings
from highcard.game.dealer import Dealer
from highcard.game.limits import MAX_PACKS, MAX_SEATS, MIN_SEATS
from highcard.game.options import Option, checked_options
from highcard.game.ruleset import Format, Ruleset, check_range, check_seats, table_fields
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.narrative import account
from highcard.rulesets.highcard.referee import ClassicReferee
from highcard.rulesets.highcard.review import review_in_steps, split
from highcard.rulesets.highcard.review.words import review_json
from highcard.rulesets.highcard.state import ClassicGame
from highcard.rulesets.highcard.strategies import HIGHEST, STRATEGIES
from highcard.rulesets.highcard.transcript import ClassicTranscriber
from highcard.streams.report import Check, passed
from highcard.streams.stream import Event
from highcard.text.wording import counted

_TEXT: Final = """\
Each player holds three cards, and all play one at the same time.

The card with the most points takes the points of them all: an ace is 15, a picture 10, and any \
other card its number. If the best cards tie, nobody scores.

Everyone draws, and when the cards run out the highest score wins."""


class _Classic(Ruleset):
    name, title, version, text = CLASSIC, e.TITLE, 1, _TEXT
    seats, usual_seats = range(MIN_SEATS, MAX_SEATS + 1), 2
    strategies, usual_strategy, clock_strategy = STRATEGIES, "counter", HIGHEST

    def __init__(self) -> None:
        packs = Option(1, "How many packs are shuffled together", range(1, MAX_PACKS + 1))
        self.options = {"packs": packs}

    def begin(self, game_id: str, settings: Settings, at: str, dealer: Dealer) -> ClassicGame:
        fields = table_fields(game_id, settings, at, dealer)
        fields["kind"] = "game"
        if isinstance(settings, e.Dealing):
            _check_dealing(settings)
            fields |= {"kind": settings.kind, "repeat_packs": settings.repeat_packs, "open": True}
        else:
            check_seats(settings, self.seats)
        fields |= checked_options(self.name, self.options, settings.options)
        created = e.ClassicCreated(**fields, format=1, rules=1, shuffle=settings.shuffle)
        return ClassicGame.begin(created)

    def referee(self, dealer: Dealer) -> ClassicReferee:
        return ClassicReferee(dealer)


def _check_dealing(settings: e.Dealing) -> None:
    check_range("seats", settings.seats, 1, 1 if settings.kind == "deck" else MAX_SEATS)
    check_range("the number of bots", settings.bots, 0, 0)
    if settings.repeat_packs is not None:
        if settings.kind != "deck":
            raise Refusal("bad_request", "only `deck` is repeated with other packs")
        check_range("packs", settings.repeat_packs, 1, MAX_PACKS)


def _review(game: ClassicGame, events: Sequence[Event]) -> Iterator[bytes | None]:
    for finished in review_in_steps(game, events):
        yield review_json(finished) if finished else None


def _held(events: Sequence[Event]) -> list[Check]:
    counts = Counter(map(type, events))
    return [
        passed("deals", f"{counted(counts[e.CardDealt], 'card')} dealt from the top, in order"),
        passed("plays", f"{counted(counts[e.CardPlayed], 'play')}, none illegal"),
        passed("scores", f"{counted(counts[e.TurnResolved], 'turn')} won and scored by the rules"),
    ]


HIGHCARD: Final[Ruleset] = _Classic()
FORMAT_1: Final = Format(
    decode=msgspec.json.Decoder(e.ClassicEvent).decode,
    types=tuple(kind.__struct_config__.tag for kind in get_args(e.ClassicEvent)),
    begin=ClassicGame.begin,
    transcriber=ClassicTranscriber,
    account=account,
    play_points=lambda game: split(game).play,
    review=_review,
    faults={
        e.DeckRestocked: ("shuffle", "the deck is not a fresh one"),
        e.DeckShuffled: ("shuffle", "the deck is not in the order that the shuffle gives"),
        e.CardDealt: ("deals", "the deal is not the top card to the seat that is due"),
        e.CardPlayed: ("plays", "the play is not legal"),
        e.TurnResolved: ("scores", "the turn's outcome does not follow from its plays"),
        e.ScoreChanged: ("scores", "the score does not follow from the turn"),
    },
    held=_held,
)
