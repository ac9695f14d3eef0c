"""Deciding a tournament again, event by event, with the code that a server runs."""

from collections.abc import Sequence
from itertools import count

import msgspec

from highcard.errors import Refusal
from highcard.streams.differences import first_difference
from highcard.streams.report import Broken, Check, CheckName, failed
from highcard.streams.stream import Event
from highcard.text.wording import one_line
from highcard.tournaments import commands as c
from highcard.tournaments import events as e
from highcard.tournaments.decide import create, decide
from highcard.tournaments.state import Tournament, begin


def decide_again(events: Sequence[Event]) -> Tournament:
    """Return the state after a log that is in order. Raise Broken at the first wrong event."""
    created = events[0]
    assert isinstance(created, e.TournamentCreated)
    tournament, games = begin(created), set[str]()
    try:
        _compare(create(created.tournament, created.settings, created.at), created)
    except Refusal as refusal:
        raise _refused(created, refusal) from None
    while tournament.seq < len(events):
        first = events[tournament.seq]
        try:
            due = decide(tournament, _command(first, events, tournament), first.at)
        except Refusal as refusal:
            raise _refused(first, refusal) from None
        for event in due:
            if event.seq > len(events):
                raise Broken(Check("pairings", "failed", "the round lacks a pairing", event.seq))
            _compare(event, events[event.seq - 1])
            if isinstance(event, e.PairingMade | e.PairingReplayed) and event.game:
                if event.game in games:
                    raise Broken(Check("pairings", "failed", "a game is used twice", event.seq))
                games.add(event.game)
            tournament.evolve(event)
    return tournament


def _command(event: Event, events: Sequence[Event], tournament: Tournament) -> c.Command:
    match event:
        case e.PairingDecided():
            return c.Decide(event.pairing, event.result, event.reason)
        case e.RoundStarted():
            return _pair_round(event, events, tournament)
        case e.PairingReplayed():
            return c.Replay(event.pairing, event.head, event.game)
        case e.EntrantEntered():
            return c.Enter(event.name, event.bot, event.proof, event.token_hash)
        case e.EntrantWithdrew():
            return c.Withdraw(event.entrant, event.cause, event.reason)
        case e.EntrantSatOut():
            return c.SitOut(event.entrant, event.cause)
        case e.EntrantReturned():
            return c.Return(event.entrant)
        case e.EntrantReadmitted():
            return c.Readmit(event.entrant)
        case e.OrganiserAdded():
            return c.AddOrganiser()
        case e.TournamentPaused():
            return c.Pause()
        case e.TournamentResumed():
            return c.Resume()
        case e.VersionRaised() if following := events[event.seq : event.seq + 1]:
            if not isinstance(following[0], e.VersionRaised):
                return _command(following[0], events, tournament)
        case e.TournamentStarted():
            return c.Start()
        case e.TournamentFinished():
            return c.Finish(event.reason)
        case e.TournamentAborted():
            return c.Cancel(event.reason)
    raise Refusal("bad_request", "nothing calls for this event here")


def _pair_round(
    started: e.RoundStarted, events: Sequence[Event], tournament: Tournament
) -> c.PairRound:
    games = {}
    for index in count(started.seq):
        made = events[index] if index < len(events) else None
        if not isinstance(made, e.PairingMade):
            break
        games[made.entrants] = made.game
    # Any id will do for a pair that the log lacks, since the comparison then names the pair.
    return c.PairRound(lambda pair: games.get(pair, tournament.id))


def _compare(due: Event, found: Event) -> None:
    if due != found:
        message = {
            "pairings": "it is not what the schedule calls for",
            "standings": "the standings do not follow from the results",
        }[name := _check_of(due)]
        ours, theirs = msgspec.to_builtins(due), msgspec.to_builtins(found)
        raise Broken(failed(name, found.seq, message, *first_difference(ours, theirs)))


def _refused(event: Event, refusal: Refusal) -> Broken:
    message = one_line(f"the rules refuse it: {refusal.message}")
    return Broken(Check(_check_of(event), "failed", message, event.seq))


def _check_of(event: Event) -> CheckName:
    if isinstance(event, e.PairingDecided):
        return "results"
    return "standings" if isinstance(event, e.TournamentFinished) else "pairings"
