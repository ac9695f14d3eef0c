"""The commands by who uses them. Only the module of the one that is asked for is ever loaded."""

from collections.abc import MutableMapping
from importlib import import_module
from typing import Any, Final, NamedTuple

from typer.core import TyperGroup
from typer.main import get_group


class Listing(NamedTuple):
    # In `commands/`.
    module: str
    summary: str


SECTIONS: Final = {
    "Start here": {
        "demo": Listing("hosting", "See a game streamed, stored and replayed."),
    },
    "Watch and replay": {
        "watch": Listing("tables", "Follow a game or a tournament live, or open the lobby."),
        "games": Listing("games", "List and search games."),
        "feed": Listing("feed", "Print results as they happen."),
        "replay": Listing("replay", "Step through a game, or print its transcript."),
        "review": Listing("review", "Split a game's score into the deal and the play."),
        "players": Listing("players", "Print the leaderboard, or a profile."),
    },
    "Play": {
        "play": Listing("tables", "Take a seat, start a game, or enter a tournament."),
        "bot": Listing("tables", "Let a strategy do the same."),
        "name": Listing("name", "Claim a name, and move it between devices."),
        "tournament": Listing("tournaments", "Organise and show tournaments."),
    },
    "Audit": {
        "audit": Listing("audit", "Verify a game, a tournament or a whole archive."),
        "log": Listing("log", "Tell a game's events, one by one."),
        "export": Listing("export", "Write archives, or CSV."),
        "import": Listing("importing", "Audit archives and store them."),
        "mirror": Listing("mirror", "Copy and audit everything that a server has published."),
        "stats": Listing("stats", "Sum up the results, and test the shuffles."),
        "checkpoint": Listing("ledger", "Print the ledger's signed checkpoint."),
        "proof": Listing("ledger", "Print the proof that a game is in the ledger."),
        "key": Listing("ledger", "Print the public signing key."),
    },
    "Teach, and write bots or games": {
        "ruleset": Listing("rulesets", "List the games, and write one of your own."),
        "run": Listing("offline", "Play cardgame.txt, and print the transcript."),
        "deck": Listing("offline", "Deal a deck out, unshuffled and shuffled."),
        "deal": Listing("offline", "Deal a deck to several hands."),
        "check": Listing("check", "Grade what other programs printed for the game."),
        "simulate": Listing("strategies", "Play many games between strategies."),
        "arena": Listing("strategies", "Rank many strategies fairly, each in its own process."),
    },
    "Run a server": {
        "serve": Listing("hosting", "Run the server."),
        "db": Listing("database", "Upgrade, back up, copy, rebuild or prune a database."),
        "admin": Listing("admin", "Hide games, end tables and manage names."),
    },
}
COMMANDS: Final = {name: one for section in SECTIONS.values() for name, one in section.items()}


def commands_in(module: str) -> MutableMapping[str, Any]:
    app = import_module(f"highcard_clients.cli.commands.{module}").app
    app.rich_markup_mode = None
    return get_group(app).commands


class Index(TyperGroup):
    """Contexts, commands and formatters are `Any` here, since Typer keeps their types private."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Typer suggests from these keys when a command is mistyped.
        self.commands = dict.fromkeys(COMMANDS, self)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        listing = COMMANDS.get(cmd_name)
        return listing and commands_in(listing.module).get(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), one.summary) for name, one in section.items()]
                )
