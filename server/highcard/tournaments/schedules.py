"""Who meets whom in the next round, and at what table. It follows from the log, with no chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from math import gcd
from typing import Final, NamedTuple

from highcard.cards.shuffles import MAX_SEED, mix
from highcard.game.commands import Settings
from highcard.tournaments import events
from highcard.tournaments.groups import share_out
from highcard.tournaments.limits import MAX_SWISS_ROUNDS
from highcard.tournaments.matching import match
from highcard.tournaments.standings import by_points
from highcard.tournaments.state import Group, Pair, Tournament

# With an odd number of entrants, whoever is paired with this one has the bye.
_NOBODY: Final = -1


class Schedule(NamedTuple):
    pairs: Sequence[Group]
    bye: int | None = None


def rounds_for(settings: events.Settings, entrants: int) -> int:
    if settings.rounds:
        return settings.rounds
    if settings.format == "swiss":
        return (entrants - 1).bit_length()
    if settings.seats > 2:
        # The fewest in which everyone could meet everyone.
        return min(-(-(entrants - 1) // (settings.seats - 1)), MAX_SWISS_ROUNDS)
    return entrants - 1 + entrants % 2


def next_round(tournament: Tournament) -> Schedule:
    seats = tournament.settings.seats
    if tournament.is_arena:
        groups = arena_groups(tournament.active, seats, len(tournament.rounds) + 1)
        return Schedule([turned for group in groups for turned in rotations(group)])
    if tournament.has_fixed_schedule:
        return _with_bye(_circle(tournament.field, len(tournament.rounds)))
    order = tournament.present
    if tournament.settings.format == "swiss":
        present = set(order)
        order = [entrant for entrant in by_points(tournament) if entrant in present]
    if seats == 2:
        return _pair_off(tournament, order)
    past = (pairing.entrants for played in tournament.rounds for pairing in played.pairings)
    return Schedule([_filled(table, seats) for table in share_out(order, seats, past)])


def arena_groups(entrants: Sequence[int], seats: int, round_number: int) -> list[Group]:
    """Return who plays an arena's deal together. Every entrant is in equally many groups.

    A class could make up far too many tables of more than two, so each deal draws a few.
    """
    if seats == 2:
        return list(combinations(entrants, 2))
    ring = _filled(entrants, seats)
    # Not by the seed, which the seating would then tell of.
    draws = [mix("highcard seating v1", str(round_number), str(at)) for at in range(len(ring))]
    twice = tuple([one for _, one in sorted(zip(draws, ring, strict=True))]) * 2
    return [twice[first : first + seats] for first in range(0, len(ring), gcd(len(ring), seats))]


def rotations(group: Sequence[int]) -> list[Group]:
    """Return who sits in which seat, for each of a group's games of one deal."""
    return [(*group[first:], *group[:first]) for first in range(len(group))]


def deal_seed(arena_seed: int, round_number: int) -> int:
    """Return the seed of every game in one round of an arena."""
    mixed = mix("highcard deal v1", str(arena_seed), str(round_number))
    return 1 + int.from_bytes(mixed) % MAX_SEED


def table_settings(tournament: Tournament, round_number: int, group: Group) -> Settings:
    settings, seed = tournament.settings, tournament.settings.seed
    return Settings(
        ruleset=settings.ruleset,
        options=settings.game_options,
        seats=settings.seats,
        bots=sum(tournament.player(number)[1] is not None for number in group),
        seed=seed and deal_seed(seed, round_number),
        clock_ms=0 if seed else settings.clock_ms,
        pace_ms=0 if seed else settings.pace_ms,
        unlisted=settings.unlisted,
    )


def _filled(entrants: Sequence[int], seats: int) -> Group:
    return (*entrants, *range(-1, len(entrants) - seats - 1, -1))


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


def _pair_off(tournament: Tournament, present: list[int]) -> Schedule:
    order = present + [_NOBODY] * (len(present) % 2)
    rounds = [
        [(one.entrants[0], one.entrants[1]) for one in past.pairings] for past in tournament.rounds
    ]
    played = list(chain.from_iterable(rounds))
    # A round that was missed counts as a bye here, so that whoever comes to play does play.
    byes = [(one, _NOBODY) for pairs in rounds for one in set(present).difference(*pairs)]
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
    is_whole = tournament.is_as_planned and len(tournament.active) == len(tournament.field)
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
