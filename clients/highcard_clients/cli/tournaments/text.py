"""Tournaments as text."""

from collections.abc import Iterable, Sequence
from typing import Final

from highcard.game.commands import CLASSIC
from highcard.text.wording import counted, one_line
from highcard.tournaments.view import (
    PairingView,
    RoundView,
    Standing,
    TournamentSummary,
    TournamentView,
)
from highcard_clients.cli.columns import columns
from highcard_clients.phrases import NO_WINNER, halves, sentence, tie_break, won_on

_FORMATS: Final = {"round-robin": "Round robin", "swiss": "Swiss", "arena": "Arena"}
# With more games than this, only the present round is printed. JSON has them all.
_MOST_PAIRINGS: Final = 150


def tournament_text(view: TournamentView) -> str:
    rounds = [] if view.format == "arena" else view.rounds
    if sum(len(played.pairings) for played in rounds) > _MOST_PAIRINGS:
        rounds = rounds[-1:]
    parts = [_text([view.title, _settings(view), _stage(view)]), *map(round_text, rounds)]
    return "\n".join([*parts, standings_text(view)])


def standings_text(view: TournamentView) -> str:
    if not view.standings:
        return "Nobody has entered.\n"
    if not view.round:
        return _text(columns([(one.name, _remarks(one)) for one in view.standings], "<<"))
    rows = [
        (
            str(one.rank),
            one.name,
            f"{one.points:.1f}",
            *map(str, (one.games, one.wins, one.ties, one.losses)),
            f"{one.play:+.1f}",
            _remarks(one),
        )
        for one in view.standings
    ]
    heading = ("", "Name", "Points", "Games", "Won", "Tied", "Lost", tie_break(view).title(), "")
    return _text(columns([heading, *rows], "><>>>>>><"))


def round_text(played: RoundView) -> str:
    rows = [(*_sides(one), one.game or "", _how(one)) for one in played.pairings]
    bye = [f"{played.bye} has the bye"] if played.bye else []
    lines = [f"  {line}" for line in [*columns(rows, "<" * len(rows[0]) if rows else ""), *bye]]
    return _text([f"Round {played.round}", *lines])


def list_text(summaries: Sequence[TournamentSummary]) -> str:
    rows = [
        (
            one.id,
            one.created_at[:16].replace("T", " "),
            one.status,
            one.format if one.ruleset == CLASSIC else f"{one.format}, {one.ruleset}",
            str(one.entrants),
            one.title + " [imported]" * one.imported,
        )
        for one in summaries
    ]
    heading = ("TOURNAMENT", "CREATED (UTC)", "STATUS", "FORMAT", "ENTRANTS", "TITLE")
    return _text(columns([heading, *rows], "<<<<><"))


def _settings(view: TournamentView) -> str:
    parts = [_FORMATS[view.format], counted(view.entrants, "entrant")]
    if (view.ruleset, view.seats) != (CLASSIC, 2):
        parts.insert(0, f"{view.ruleset_title} at tables of {view.seats}")
    if view.format == "arena":
        parts += [counted(view.round, "deal"), f"seed {view.seed}"]
    else:
        parts += [f"{view.clock:g} s a turn", f"a no-show forfeits after {view.wait:g} s"]
    return ", ".join(parts + ["unlisted"] * view.unlisted + ["imported"] * view.imported) + "."


def _stage(view: TournamentView) -> str:
    if view.status == "waiting":
        return "Entries are open."
    if view.status == "playing":
        news = " Paused." * view.paused + " Entries are still open." * view.takes_entries
        return f"Round {max(view.round, 1)} of {view.planned_rounds}.{news}"
    if view.status == "aborted":
        return f"Cancelled: {view.reason}."
    early = f" It stopped early: {view.reason}." if view.reason else ""
    if not view.winners:
        return f"{sentence(NO_WINNER)}.{early}"
    return f"Won by {' and '.join(view.winners)}{won_on(view)}.{early}"


def _remarks(standing: Standing) -> str:
    remarks = [
        standing.bot and f"bot ({standing.bot})",
        standing.verified and "verified",
        standing.byes and counted(standing.byes, "bye"),
        standing.forfeits and counted(standing.forfeits, "forfeit"),
        standing.withdrawn,
        standing.away and ("sitting out" if standing.resting else "away"),
    ]
    return ", ".join(str(remark) for remark in remarks if remark)


def _sides(pairing: PairingView) -> Sequence[str]:
    names, points = pairing.names, [halves(one) for one in pairing.points or ()]
    if len(names) == 2:
        return names[0], " - ".join(points) or "  v", names[1]
    return [" ".join(side) for side in zip(names, points, strict=False)] or names


def _how(pairing: PairingView) -> str:
    if pairing.forfeits:
        return f"forfeited by {' and '.join(pairing.forfeits)}"
    if pairing.scores:
        return " : ".join(map(str, pairing.scores)) + (
            f", {pairing.reason}" if pairing.reason else ""
        )
    return {"finished": "aborted", "aborted": "not decided"}.get(pairing.status, pairing.status)


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{one_line(line)}\n" for line in lines)
