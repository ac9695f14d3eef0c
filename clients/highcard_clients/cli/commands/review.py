"""`review`. It is worked out here from the events, wherever they come from."""

from textwrap import wrap
from typing import Final

import typer

from highcard.rulesets.highcard.review import Review, review
from highcard.rulesets.highcard.review.words import (
    headline,
    review_json,
    seat_names,
    swing_sentence,
)
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.text.wording import counted
from highcard_clients.cli.columns import columns
from highcard_clients.cli.opening import Place, note_origin
from highcard_clients.cli.options import Db, GameOrFile, Json, MaxBytes, Server
from highcard_clients.cli.output import print_json_lines, result

app = typer.Typer()

_WIDTH: Final = 79
_KEY: Final = (
    "The deal is what the cards would score on average if everyone played at random, and the play "
    "is the rest. The best needs every card to be known, and the others to play as they did. "
    "Nobody could see the other cards, so a swing is mostly luck, and one game shows little."
)


@app.command("review")
def print_review(
    game: GameOrFile,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
    max_bytes: MaxBytes = MAX_ARCHIVE_BYTES,
) -> None:
    """Tell how much of an ended game was the deal, and how much the play."""
    view = Place(db, server, max_bytes).view(game)
    view.raise_failure()
    note_origin(view)
    reviewed = review(view.events)
    if as_json:
        print_json_lines([review_json(reviewed)])
    else:
        result("\n\n".join("\n".join(lines) for lines in _paragraphs(reviewed) if lines) + "\n")


def _paragraphs(review: Review) -> list[list[str]]:
    if not review.turns:
        return [[headline(review)]]
    names = seat_names(review)
    seats = zip(names, review.scores, review.deal, review.play, review.best, strict=True)
    table = [
        (name, str(score), f"{deal:.1f}", f"{play:+.1f}", str(best))
        for name, score, deal, play, best in seats
    ]
    by_clock = [
        f"The clock played {counted(len(turns), 'turn')} for {name}: {_runs(turns)}."
        for name, turns in zip(names, review.clock_plays, strict=True)
        if turns
    ]
    return [
        [headline(review)],
        [swing_sentence(review, swing) for swing in review.swings],
        columns([("", "Score", "The deal", "The play", "Best in hindsight"), *table], "<>>>>"),
        by_clock,
        wrap(_KEY, _WIDTH),
    ]


def _runs(turns: tuple[int, ...]) -> str:
    starts = [turn for turn in turns if turn - 1 not in turns]
    ends = [turn for turn in turns if turn + 1 not in turns]
    return ", ".join(
        str(start) if start == end else f"{start} to {end}"
        for start, end in zip(starts, ends, strict=True)
    )
