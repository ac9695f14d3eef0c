"""Build a tournament's state from its events. Nothing here checks a rule."""

from msgspec.structs import replace

from highcard.tournaments import events as e
from highcard.tournaments.state import Pairing, Round, Tally, Tournament


def begin(created: e.TournamentCreated) -> Tournament:
    return Tournament(created, created.seq, created.at)


def evolve(tournament: Tournament, event: e.Event) -> None:
    match event:
        case e.PairingMade():
            present = tournament.rounds[-1]
            present.pairings.append(Pairing(event.entrants, event.game))
            present.undecided += 1
        case e.PairingDecided():
            _decided(tournament, event)
        case e.RoundStarted():
            tournament.rounds.append(Round(event.bye, []))
            if event.bye is not None:
                _give_bye(tournament, event.bye)
        case e.EntrantEntered():
            tournament.field += (len(tournament.entrants),)
            tournament.entrants.append(event)
            tournament.tallies.append(Tally())
        case e.EntrantWithdrew():
            _withdrew(tournament, event)
        case e.TournamentStarted():
            tournament.status, tournament.planned_rounds = "playing", event.rounds
        case e.TournamentFinished():
            tournament.status, tournament.ending = "finished", event
        case e.TournamentAborted():
            tournament.status, tournament.ending = "aborted", event
        case _:
            raise ValueError("a tournament is created once")
    tournament.seq, tournament.at = event.seq, event.at


def _decided(tournament: Tournament, event: e.PairingDecided) -> None:
    present = tournament.rounds[-1]
    pairing = present.pairings[event.pairing]
    gone = tournament.gone_from(pairing.entrants)
    decided = present.pairings[event.pairing] = Pairing(pairing.entrants, pairing.game, event, gone)
    present.undecided -= 1
    _count(tournament, decided)


def _count(tournament: Tournament, pairing: Pairing) -> None:
    if not (result := pairing.result):
        return
    for side, entrant in enumerate(pairing.entrants):
        tournament.tallies[entrant] = tournament.tallies[entrant].after(result, side)
    if tournament.is_arena:
        first, second = pairing.entrants
        pair, side = ((first, second), 0) if first < second else ((second, first), 1)
        one, other = tournament.matches.get(pair) or (Tally(), Tally())
        tournament.matches[pair] = one.after(result, side), other.after(result, 1 - side)


def _give_bye(tournament: Tournament, entrant: int) -> None:
    # In a round robin everyone sits out once, so there it is worth nothing.
    worth = 2 if tournament.settings.format == "swiss" else 0
    tally = tournament.tallies[entrant]
    tournament.tallies[entrant] = replace(
        tally, half_points=tally.half_points + worth, byes=tally.byes + 1
    )


def _withdrew(tournament: Tournament, event: e.EntrantWithdrew) -> None:
    tournament.withdrawals[event.entrant] = event
    if tournament.status == "waiting":
        tournament.field = tuple(tournament.active)
    elif tournament.is_arena:
        # The rest rank just as they would have without it.
        tournament.tallies, tournament.matches = [Tally()] * len(tournament.tallies), {}
        for played in tournament.rounds:
            for pairing in played.pairings:
                if not any(tournament.gone_from(pairing.entrants)):
                    _count(tournament, pairing)
