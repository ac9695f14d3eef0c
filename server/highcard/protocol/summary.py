"""What lists show of a game. It is derived from the events, and holds nothing hidden."""

from typing import Literal

from msgspec import Struct

from highcard.cards.shuffles import ShuffleName
from highcard.game.seat_proofs import proven_key
from highcard.rulesets.highcard.events import GameFinished, Kind
from highcard.rulesets.highcard.state import Status
from highcard.streams.log import Log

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
    kind: Kind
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
    # In a server's list, for a waiting table: the remote seats whose player is there now.
    connected: list[int] | None = None


def summarize(log: Log, *, live: bool = False) -> Summary:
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
        turns=game.turns if created.kind == "game" else 0,
        turns_played=len(game.history) if with_progress else None,
        scores=game.scores if with_progress else None,
        winners=ending.winners if isinstance(ending, GameFinished) else None,
        signer=log.seal.key if log.seal else None,
        imported=log.imported,
    )
