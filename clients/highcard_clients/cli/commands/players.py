"""`players`: the leaderboard and a profile."""

from collections.abc import (
    Iterable,
    Sequence,
)
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Final

import msgspec
import typer

from highcard.errors import BadInput
from highcard.game.commands import CLASSIC
from highcard.protocol.players import (
    Against,
    Leaderboard,
    PlayedGame,
    Profile,
    RatedPlayer,
    Results,
)
from highcard.services.source import Library
from highcard.text.wording import counted, one_line
from highcard_clients.cli.columns import columns
from highcard_clients.cli.opening import Place
from highcard_clients.cli.options import (
    Db,
    Json,
    Server,
)
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag

app = typer.Typer()

_LUCK: Final = "The deal decides about 85% of classic games, so a few wins show little.\n"
_CAUTION: Final = (
    "Where two ranges overlap, either player may be the stronger.\n"
    "A rating with a ? is provisional.\n"
)
_PLAY: Final = "PLAY is the points a game beyond what the cards were worth, with its 95% margin.\n"
_OUTCOMES: Final = {"win": "won", "tie": "tied", "loss": "lost"}


@app.command()
def players(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A claimed name.")] = None,
    ruleset: Annotated[
        str, typer.Option("--ruleset", metavar="NAME|any", help="The game that is rated.")
    ] = CLASSIC,
    db: Db = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Print the leaderboard, or one player's profile."""
    if name == "":
        raise BadInput("give a name, or leave it out for the leaderboard")
    chosen = RulesetFlag.of(ruleset).name or CLASSIC

    async def read(library: Library) -> Leaderboard | Profile:
        return await (library.profile(name, chosen) if name else library.leaderboard(chosen))

    found = Place(db, server).ask(read)
    if as_json:
        print_json_lines([msgspec.json.encode(found)])
    elif isinstance(found, Profile):
        result(_profile_text(found))
    else:
        if found.players:
            result(_leaderboard_text(found))
        else:
            note("No ratings yet. A game is rated when all its players have claimed their names.")
        shown = {player.ruleset for player in found.players}
        if others := [one for one in found.rulesets if one not in shown]:
            note(f"--ruleset shows the ratings in {', '.join(others)}.")


def _leaderboard_text(leaderboard: Leaderboard) -> str:
    players, parts = leaderboard.players, []
    for ruleset, best in groupby(players, attrgetter("ruleset")):
        rows = [
            (str(rank), one.name, _rating(one), _range(one), _record(one), _play(one))
            for rank, one in enumerate(best, 1)
        ]
        title = "" if ruleset == CLASSIC else f"{one_line(ruleset)}\n"
        parts.append(
            title + _table(("#", "PLAYER", "RATING", "LIKELY", "WON-TIED-LOST", "PLAY"), rows)
        )
    if rest := leaderboard.total - len(players):
        parts[-1] += f"and {rest:,} more\n"
    has_classic = players[0].ruleset == CLASSIC
    return "\n".join([*parts, _LUCK + _CAUTION + _PLAY if has_classic else _CAUTION])


def _profile_text(profile: Profile) -> str:
    rating = f"rated {_rating(profile)}, and likely {_range(profile)}"
    results = f"{counted(profile.games, 'rated game')}: {_record(profile)} won-tied-lost"
    is_classic = profile.ruleset == CLASSIC
    who = profile.name if is_classic else f"In {profile.ruleset}, {profile.name}"
    play = f", play {_play(profile)}" if is_classic else ""
    each = [
        (one.ruleset, _rating(one), _range(one), _record(one))
        for one in profile.ratings
        if one.games
    ]
    has_others = any(row[0] != profile.ruleset for row in each)
    lines = [
        f"{who} is {rating}." if profile.games else f"{who} has no rating yet.",
        *([f"{results}{play}."] if profile.games else []),
        f"The name is held by the key {profile.key}.",
        *(
            f"It changed hands on {one.at[:10]}: until then it was held by the key {one.old_key}."
            for one in reversed(profile.changed_hands)
        ),
    ]
    recent = ("GAME", "ENDED (UTC)", "RESULT", "PLAY", "RATING", "AGAINST")
    parts = [
        "".join(f"{one_line(line)}\n" for line in lines),
        _table(("RULESET", "RATING", "LIKELY", "WON-TIED-LOST"), each) if has_others else "",
        _against("OPPONENT", profile.head_to_head),
        _against("SERVER'S BOT", profile.against_bots),
        _table(recent, map(_game, profile.recent)) if profile.recent else "",
        _PLAY if profile.recent and is_classic else "",
    ]
    return "\n".join(filter(None, parts))


def _against(who: str, opponents: Sequence[Against]) -> str:
    rows = [(one.name, _record(one), _play(one)) for one in opponents]
    return _table((who, "WON-TIED-LOST", "PLAY"), rows) if rows else ""


def _game(game: PlayedGame) -> Sequence[str]:
    return (
        game.id,
        game.ended_at[:16].replace("T", " "),
        "resigned" if game.resigned else f"{_OUTCOMES[game.outcome]} {game.score}",
        "" if game.play is None else f"{game.play:+z.1f}",
        str(game.rating or "-"),
        ", ".join(
            f"{other.name} {'resigned' if other.resigned else other.score}"
            for other in game.opponents
        ),
    )


def _rating(player: RatedPlayer) -> str:
    return f"{player.rating}{'?' * player.provisional}"


def _range(player: RatedPlayer) -> str:
    return "{} to {}".format(*player.rating_interval)


def _record(results: Results) -> str:
    return f"{results.wins}-{results.ties}-{results.games - results.wins - results.ties}"


def _play(results: Results) -> str:
    if results.play is None:
        return ""
    low, high = results.play_interval or (0, 0)
    return f"{results.play:+z.1f}" + (f" ± {(high - low) / 2:.1f}" if results.play_interval else "")


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column with nothing in it is left out."""
    filled = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    cells = [[one_line(cell) for cell in row] for row in zip(*filled, strict=True)]
    return "".join(f"{line}\n" for line in columns(cells, "<" * len(filled)))
