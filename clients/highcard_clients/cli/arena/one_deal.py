"""`--only-deal`: one deal again, with its transcripts and all that the entrants print."""

from itertools import combinations

from msgspec import msgpack

from highcard.rulesets.highcard.transcript import transcript
from highcard.store.stored import StoredGame
from highcard.streams.log import read_game
from highcard.text.wording import inert, one_line
from highcard_clients.cli.arena import referee
from highcard_clients.cli.arena.referee import Batch
from highcard_clients.cli.arena.rules import Plan
from highcard_clients.cli.arena.running import referees
from highcard_clients.cli.output import result


def show_deal(plan: Plan, deal: int) -> bool:
    """Return whether every game was played out."""
    is_sound = True
    with referees(1, None, storing=False) as (pool, _):
        for pair in combinations(plan.entrants, 2):
            batch = Batch(pair, range(deal, deal + 1), plan.rules, keeps_games=True, is_heard=True)
            (outcomes,) = pool.submit(referee.play, batch).result().deals
            for seats, outcome in zip((pair, pair[::-1]), outcomes, strict=False):
                log = read_game(msgpack.decode(outcome.game, type=StoredGame).raw)
                result(f"Deal {deal}: {seats[0].name} against {seats[1].name}\n\n")
                result(inert(transcript(log.events())))
                if outcome.failure:
                    blamed = seats[outcome.result.forfeits.index(True)]
                    result(one_line(f"{blamed.name} {outcome.failure.deed}") + "\n")
                    is_sound = False
                result("\n")
    return is_sound
