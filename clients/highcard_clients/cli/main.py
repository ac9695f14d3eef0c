"""Running a command, and turning every failure into a message."""

import io
import os
import sys
from typing import Annotated, Final

import typer

from highcard.errors import BadInput, HighcardError, Refusal
from highcard_clients.cli.index import Index
from highcard_clients.cli.output import note, result

_BAD_INPUT_CODES: Final = frozenset(
    {"bad_request", "unknown_game", "unknown_player", "unknown_tournament"}
)

app = typer.Typer(
    name="highcard",
    cls=Index,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        result(f"highcard {version('highcard')}\n")
        raise typer.Exit


@app.callback()
def _highcard(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Play, watch, replay and audit card games."""


def main() -> None:
    # The same bytes on every platform, whatever the locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        app(prog_name="highcard")
    except (HighcardError, OSError) as error:
        note(f"highcard: {error}")
        refused = isinstance(error, Refusal) and error.code in _BAD_INPUT_CODES
        sys.exit(2 if refused or isinstance(error, BadInput) else 1)
    except Exception as error:
        if os.environ.get("HIGHCARD_DEBUG"):
            raise
        note(f"highcard: internal error: {error!r} (HIGHCARD_DEBUG=1 shows where)")
        sys.exit(1)
