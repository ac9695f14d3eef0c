"""A tournament's standings and tables, as rows."""

from collections.abc import Mapping
from typing import Final

from rich.text import Text

from highcard.protocol.summary import Summary
from highcard.text.wording import inert
from highcard.tournaments.view import PairingView, RoundView, Standing, TournamentView
from highcard_clients.phrases import halves, progress_of
from highcard_clients.tui import palette as ink
from highcard_clients.tui.cross_table import marks_in
from highcard_clients.tui.drawing import fit
from highcard_clients.tui.list_view import Listing

_ROUNDS_SHOWN: Final = 7


def standings(view: TournamentView, own_name: str | None) -> Listing:
    recent = [marks_in(played) for played in view.rounds[-_ROUNDS_SHOWN:] if not view.matches]

    def row(one: Standing) -> list[Text]:
        tags = [" ✓" * one.verified, " (you)" * (one.name == own_name), " (bot)" * bool(one.bot)]
        tags.append(f" {one.withdrawn}" if one.withdrawn else "")
        tags.append(" sits out" if one.resting else " away" * (one.away and not one.withdrawn))
        name = (inert(one.name), ink.FAINT if one.withdrawn else "bold")
        is_winner = one.name in (view.winners or ())
        return [
            Text("★" if is_winner else str(one.rank) if view.rounds else "", ink.GOLD),
            Text.assemble(name, ("".join(tags), ink.FAINT)),
            Text(f"{halves(one.points):>6}", "bold"),
            Text(f"{round(one.play):>+9}" if one.games else "", ink.FAINT),
            Text.assemble(*(fit(marks.get(one.name, Text()), 3) for marks in recent)),
        ]

    last = "Last rounds" if len(view.rounds) > _ROUNDS_SHOWN else "Rounds"
    columns = [("#", 3), ("Entrant", 0), ("Points", 6), ("Tie-break", 9), (last, 3 * _ROUNDS_SHOWN)]
    return Listing(columns, {one.name: row(one) for one in view.standings})


def tables(played: RoundView, progress: Mapping[str, Summary], own_name: str | None) -> Listing:
    """A row's id is its game's, or something else where there is no game to open."""

    def row(pairing: PairingView) -> list[Text]:
        is_ours = own_name in pairing.names
        names = Text("▸ " * is_ours + inert(" - ".join(pairing.names)), "bold" if is_ours else "")
        live = progress.get(pairing.game or "") if pairing.status == "playing" else None
        scores: tuple[int, ...] | None = pairing.scores
        if live and live.scores:
            by_name = {player.name: live.scores[player.seat] for player in live.players}
            scores = tuple(by_name.get(name, 0) for name in pairing.names)
        state = Text(progress_of(live), ink.GOLD) if live else Text(inert(_state_of(pairing)))
        return [names, Text(" : ".join(map(str, scores or ()))), state]

    rows = {one.game or " ".join(one.names): row(one) for one in played.pairings}
    if played.bye:
        rows["bye"] = [Text(inert(played.bye)), Text(), Text("has a bye", ink.FAINT)]
    seats = max((len(one.names) for one in played.pairings), default=2)
    score = max([11, *(cells[1].cell_len for cells in rows.values())])
    state = 26 if seats == 2 else 16
    return Listing([(f"Round {played.round}", 0), ("Score", score), ("", state)], rows)


def _state_of(pairing: PairingView) -> str:
    if len(pairing.forfeits) == len(pairing.names):
        return "both forfeit" if len(pairing.names) == 2 else "all forfeit"
    if pairing.forfeits:
        return f"{', '.join(pairing.forfeits)} forfeit{'s' * (len(pairing.forfeits) == 1)}"
    if pairing.scores and pairing.reason:
        return pairing.reason
    if pairing.points is None:
        return {"waiting": "taking their seats", "aborted": "not played"}.get(
            pairing.status, "playing"
        )
    best = max(pairing.points)
    is_tie = pairing.points.count(best) > 1
    return "a tie" if is_tie else f"{pairing.names[pairing.points.index(best)]} won"
