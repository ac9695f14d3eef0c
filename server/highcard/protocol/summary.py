"""What lists show of a game. It is derived from the events, and holds nothing hidden."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from highcard.cards.shuffles import ShuffleName
from highcard.game.commands import CLASSIC, OptionValue
from highcard.game.events import GameFinished, GameKind
from highcard.game.seat_proofs import proven_key
from highcard.game.state import GameLog
from highcard.streams.stream import Status

StatusFilter = Literal["waiting", "playing", "finished", "aborted", "unfinished", "ended"]
ListOrder = Literal["created", "ended"]


class SeatSummary(Struct, frozen=True):
    seat: int
    name: str
    bot: str | None
    resigned: bool
    # Whether the seat was taken with a proof by the key that held its name.
    verified: bool = False


class Summary(Struct, frozen=True, omit_defaults=True):
    id: str
    kind: GameKind
    status: Status
    players: list[SeatSummary]
    seats: int
    packs: int
    shuffle: ShuffleName
    # Null until the game ends, like `ended_at`, `winners` and `signer`.
    seed: int | None
    clock: float
    pace: float
    unlisted: bool
    open: bool
    commitment: str
    created_at: str
    ended_at: str | None
    turns: int
    # Turns resolved, and the scores after them. Null where a running game's are not at hand.
    turns_played: int | None
    scores: tuple[int, ...] | None
    winners: tuple[int, ...] | None
    signer: str | None
    imported: bool
    # These three are always sent, which a factory ensures. A server of release 0.2.0 has none.
    ruleset: str = field(default_factory=lambda: CLASSIC)
    title: str = field(default_factory=lambda: CLASSIC.title())
    options: Mapping[str, OptionValue] = field(default_factory=lambda: {})
    lowest_wins: bool = False
    # In a server's list, for a waiting table: the remote seats whose player is there now.
    connected: list[int] | None = None


def summarize(log: GameLog, *, live: bool = False) -> Summary:
    """Summarize a game. A stored summary leaves a running game's progress out, so that a play
    costs no write beyond its events; `live` puts it in.
    """
    game = log.state
    created, ending = game.created, game.ending
    with_progress = live or ending is not None
    return Summary(
        id=created.game,
        kind=created.kind,
        status=game.status,
        players=[
            SeatSummary(
                entrant.seat,
                entrant.name,
                entrant.bot,
                entrant.seat in game.resigned,
                # Another server's word on who held a name is not this one's.
                not log.imported and proven_key(created, entrant) is not None,
            )
            for entrant in game.entrants
            if entrant
        ],
        seats=created.seats,
        packs=created.packs,
        shuffle=created.shuffle,
        seed=created.seed if ending else None,
        clock=created.clock_ms / 1000,
        pace=created.pace_ms / 1000,
        unlisted=created.unlisted,
        open=created.open,
        commitment=created.commitment,
        created_at=created.at,
        ended_at=ending.at if ending else None,
        turns=game.turns,
        turns_played=game.turns_played if with_progress else None,
        scores=game.scores if with_progress else None,
        winners=ending.winners if isinstance(ending, GameFinished) else None,
        signer=log.seal.key if log.seal else None,
        imported=log.imported,
        ruleset=created.ruleset,
        title=created.title,
        options=created.options,
        lowest_wins=created.lowest_wins,
    )
