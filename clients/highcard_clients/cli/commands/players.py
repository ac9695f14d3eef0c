"""`players`: the leaderboard and a profile."""

from collections.abc import (
    Iterable,
    Sequence,
)
from typing import Annotated, Final

import msgspec
import typer

from highcard.errors import BadInput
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

app = typer.Typer()

_CAUTION: Final = """\
The deal decides about 85% of games, so a few wins show little: where two ranges
overlap, either player may be the stronger. A rating with a ? is provisional.
"""
_PLAY: Final = "PLAY is the points a game beyond what the cards were worth, with its 95% margin.\n"
_OUTCOMES: Final = {"win": "won", "tie": "tied", "loss": "lost"}


@app.command()
def players(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A claimed name.")] = None,
    db: Db = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Print the leaderboard, or one player's profile."""
    if name == "":
        raise BadInput("give a name, or leave it out for the leaderboard")

    async def read(library: Library) -> Leaderboard | Profile:
        return await (library.profile(name) if name else library.leaderboard())

    found = Place(db, server).ask(read)
    if as_json:
        print_json_lines([msgspec.json.encode(found)])
    elif isinstance(found, Profile):
        result(_profile_text(found))
    elif found.players:
        result(_leaderboard_text(found))
    else:
        note("No ratings yet. A game is rated when all its players have claimed their names.")


def _leaderboard_text(leaderboard: Leaderboard) -> str:
    players = leaderboard.players
    rows = [
        (str(rank), player.name, _rating(player), _range(player), _record(player), _play(player))
        for rank, player in enumerate(players, 1)
    ]
    table = _table(("#", "PLAYER", "RATING", "LIKELY", "WON-TIED-LOST", "PLAY"), rows)
    rest = leaderboard.total - len(players)
    return "\n".join([table + (f"and {rest:,} more\n" if rest else ""), _CAUTION + _PLAY])


def _profile_text(profile: Profile) -> str:
    rating = f"rated {_rating(profile)}, and likely {_range(profile)}"
    results = f"{counted(profile.games, 'rated game')}: {_record(profile)} won-tied-lost"
    lines = [
        f"{profile.name} is {rating}." if profile.games else f"{profile.name} has no rating yet.",
        *([f"{results}, play {_play(profile)}."] if profile.games else []),
        f"The name is held by the key {profile.key}.",
        *(
            f"It changed hands on {one.at[:10]}: until then it was held by the key {one.old_key}."
            for one in reversed(profile.changed_hands)
        ),
    ]
    recent = ("GAME", "ENDED (UTC)", "RESULT", "PLAY", "RATING", "AGAINST")
    parts = [
        "".join(f"{one_line(line)}\n" for line in lines),
        _against("OPPONENT", profile.head_to_head),
        _against("SERVER'S BOT", profile.against_bots),
        *([_table(recent, map(_game, profile.recent)), _PLAY] if profile.recent else []),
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
        f"{game.play:+z.1f}",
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
    low, high = results.play_interval or (0, 0)
    return f"{results.play or 0:+z.1f}" + (
        f" ± {(high - low) / 2:.1f}" if results.play_interval else ""
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    return "".join(f"{line}\n" for line in columns(cells, "<" * len(headings)))
