"""Holding tournaments with no server, and forging their logs with the real key."""

import json
import random

from highcard.offline import Bot, play_game
from highcard.rulesets.catalog import BUILT_IN
from highcard.streams.chain import GENESIS, canonical, link
from highcard.streams.log import RawLog
from highcard.system.clock import timestamp
from highcard.system.ids import new_game_id
from highcard.tournaments.commands import Decide, Enter, Finish, PairRound, Start
from highcard.tournaments.decide import has_round_to_play
from highcard.tournaments.events import Result, Settings
from highcard.tournaments.log import new_tournament
from highcard.tournaments.results import forfeit, result_of
from highcard.tournaments.schedules import table_settings

FIRST_WINS, TIE, SECOND_WINS = (2, 0), (1, 1), (0, 2)


def settings(format="round-robin", **changes):
    usual = {"packs": 1, "clock_ms": 30_000, "pace_ms": 0, "wait_ms": 60_000, "pause_ms": 0}
    return Settings(format=format, **{"title": "Friday", "unlisted": False, **usual, **changes})


class Held:
    """A tournament of bots named P0, P1 and so on."""

    def __init__(self, size, format="round-robin", *, start=True, **changes):
        self.at = timestamp()
        self.recorder = new_tournament(new_game_id(), settings(format, **changes), self.at)
        self.state = self.recorder.state
        self.games = {}
        self.run(*(Enter(f"P{number}", "random") for number in range(size)), *[Start()] * start)

    def run(self, *commands):
        for command in commands:
            self.recorder.run(command, self.at)

    def pair(self):
        self.run(PairRound(lambda _: new_game_id()))
        return self.state.rounds[-1]

    def decide(self, outcome=lambda pair: FIRST_WINS, play=lambda pair: 0):
        """Give the round results without playing its games."""
        for number, pairing in self.state.undecided().items():
            pair = pairing.entrants
            result = Result(outcome(pair), (False, False), "0" * 64, (0, 0), play(pair))
            self.run(
                Decide(number, result if pairing.game else forfeit(self.state.gone_from(pair)))
            )

    def play_round(self, signer):
        self.pair()
        for number, pairing in self.state.undecided().items():
            if not pairing.game:
                self.run(Decide(number, forfeit(self.state.gone_from(pairing.entrants))))
                continue
            names = self.state.names_of(pairing)
            table = table_settings(self.state, len(self.state.rounds), pairing.entrants)
            ruleset = BUILT_IN.named(table.ruleset)
            players = map(self.state.player, pairing.entrants)
            bots = [Bot(name, bot, ruleset.strategies[bot]) for name, bot in players]
            log = self.games[pairing.game] = play_game(
                table, bots, signer, random.random, pairing.game, ruleset
            )
            self.run(Decide(number, result_of(log.state, log.entries[-1].hash, names)))

    def play_out(self, signer):
        while has_round_to_play(self.state):
            self.play_round(signer)
        self.run(Finish())
        return self.recorder.written(signer).raw()


def events_of(raw):
    return [json.loads(body) for _, body, _ in raw.rows]


def sealed_anew(raw, events, signer):
    """Return the log that a dishonest operator would make of these events."""
    rows, head = [], GENESIS
    for seq, event in enumerate(events, 1):
        body = canonical({**event, "seq": seq})
        head = link(head, body)
        rows.append((seq, body, head))
    return RawLog(raw.id, rows, signer.seal(raw.id, len(rows), head))
