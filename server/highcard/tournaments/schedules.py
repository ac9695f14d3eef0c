"""Who meets whom in the next round, and at what table. It follows from the log, with no chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Final, NamedTuple

from highcard.cards.shuffles import MAX_SEED, mix
from highcard.game.commands import Settings
from highcard.tournaments import events
from highcard.tournaments.matching import match
from highcard.tournaments.standings import by_points
from highcard.tournaments.state import Pair, Tournament

# With an odd number of entrants, whoever is paired with this one has the bye.
_NOBODY: Final = -1


class Schedule(NamedTuple):
    pairs: list[Pair]
    bye: int | None = None


def rounds_for(settings: events.Settings, entrants: int) -> int:
    if settings.rounds:
        return settings.rounds
    if settings.format == "swiss":
        return (entrants - 1).bit_length()
    return entrants - 1 + entrants % 2


def next_round(tournament: Tournament) -> Schedule:
    if tournament.is_arena:
        pairs = combinations(tournament.active, 2)
        return Schedule([pair for one, other in pairs for pair in ((one, other), (other, one))])
    if tournament.settings.format == "swiss":
        return _swiss(tournament)
    return _with_bye(_circle(tournament.field, len(tournament.rounds)))


def deal_seed(arena_seed: int, round_number: int) -> int:
    """Return the seed of every game in one round of an arena."""
    mixed = mix("highcard deal v1", str(arena_seed), str(round_number))
    return 1 + int.from_bytes(mixed) % MAX_SEED


def table_settings(tournament: Tournament, round_number: int, pair: Pair) -> Settings:
    settings = tournament.settings
    bots = sum(tournament.entrants[entrant].bot is not None for entrant in pair)
    if settings.seed is not None:
        seed = deal_seed(settings.seed, round_number)
        return Settings(
            options={"packs": settings.packs}, bots=bots, seed=seed, unlisted=settings.unlisted
        )
    return Settings(
        options={"packs": settings.packs},
        bots=bots,
        clock_ms=settings.clock_ms,
        pace_ms=settings.pace_ms,
        unlisted=settings.unlisted,
    )


def _circle(field: Sequence[int], index: int) -> list[Pair]:
    """Return one round of the circle method, with each entrant first as often as second."""
    *ring, pivot = [*field, _NOBODY] if len(field) % 2 else field
    size = len(ring)
    pairs = [(pivot, ring[index]) if index % 2 else (ring[index], pivot)]
    for step in range(1, size // 2 + 1):
        ahead, behind = ring[(index + step) % size], ring[index - step]
        pairs.append((ahead, behind) if step % 2 else (behind, ahead))
    return pairs


def _with_bye(pairs: list[Pair]) -> Schedule:
    for index, pair in enumerate(pairs):
        if _NOBODY in pair:
            return Schedule(pairs[:index] + pairs[index + 1 :], max(pair))
    return Schedule(pairs)


def _swiss(tournament: Tournament) -> Schedule:
    present = set(tournament.present)
    order = [entrant for entrant in by_points(tournament) if entrant in present]
    order += [_NOBODY] * (len(order) % 2)
    played = [pairing.entrants for past in tournament.rounds for pairing in past.pairings]
    byes = [(past.bye, _NOBODY) for past in tournament.rounds if past.bye is not None]
    met = Counter([*played, *byes, *((other, one) for one, other in [*played, *byes])])
    rank = {entrant: place for place, entrant in enumerate(order)}
    if _is_crowded(tournament, len(order)):
        pairs = _best_circle(tournament.field, rank, met)
    else:
        pairs = _neighbours(order, met)
    # Of two, the one who has been first less often goes first, or else the one who is ahead.
    lead = Counter(first for first, _ in played)
    lead.subtract(Counter(second for _, second in played))
    pairs.sort(key=lambda pair: min(rank[pair[0]], rank[pair[1]]))
    return _with_bye(
        [(a, b) if (lead[a], rank[a]) < (lead[b], rank[b]) else (b, a) for a, b in pairs]
    )


def _is_crowded(tournament: Tournament, size: int) -> bool:
    """Whether free choices now could force a repeat later.

    They cannot while everyone has 2⌈n/4⌉ - 1 others left to meet, since a regular graph of that
    degree has a perfect matching. Once someone is missing, nothing can be planned ahead.
    """
    left_at_the_end = size - tournament.planned_rounds
    is_whole = len(tournament.present) == len(tournament.field)
    is_whole &= not any(past.away for past in tournament.rounds)
    return is_whole and left_at_the_end < 2 * -(-size // 4) - 1


def _best_circle(field: Sequence[int], rank: dict[int, int], met: Counter[Pair]) -> list[Pair]:
    """Of the round robin's least used rounds, take the one that is nearest to a Swiss round."""

    def cost(pairs: list[Pair]) -> tuple[int, list[list[int]]]:
        return met[pairs[0]], sorted(sorted((rank[a], rank[b])) for a, b in pairs)

    return min((_circle(field, index) for index in range(len(rank) - 1)), key=cost)


def _neighbours(order: list[int], met: Counter[Pair]) -> list[Pair]:
    """Pair from the top, each with the nearest not yet met. The bye is given first, from below."""
    vertices = [_NOBODY, *order[:-1]] if _NOBODY in order else order
    size, top = len(vertices), int(_NOBODY in order)
    byes = [met[_NOBODY, entrant] for entrant in vertices]
    fewest = min(byes[top:])

    def wishes(here: int) -> Iterator[int]:
        if here < top:
            yield from (there for there in range(size - 1, 0, -1) if byes[there] == fewest)
            return
        for distance in range(1, size):
            for there in (here - distance, here + distance):
                if top <= there < size and (vertices[here], vertices[there]) not in met:
                    yield there
        if top and byes[here] == fewest:
            yield 0

    partners = match(size, wishes)
    pairs = [
        (vertices[vertex], vertices[partner])
        for vertex, partner in enumerate(partners)
        if partner is not None and vertex < partner
    ]
    # Those who are left have all met each other.
    left = [one for one, partner in zip(vertices, partners, strict=True) if partner is None]
    return pairs + list(zip(left[::2], left[1::2], strict=True))
