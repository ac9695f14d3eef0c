"""A player's rating, results and latest games."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Footer, Static

from highcard.protocol.players import Profile
from highcard.text.wording import counted, one_line
from highcard_clients.tui import lobby_lists
from highcard_clients.tui import navigation as go
from highcard_clients.tui import palette as ink
from highcard_clients.tui.base_screen import BaseScreen
from highcard_clients.tui.keys import QUIT, bind
from highcard_clients.tui.list_view import ListView
from highcard_clients.tui.widgets import TitleBar


class ProfileScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "open", "Replay", priority=True),
        bind("escape", "app.back", "Back"),
        QUIT,
    ]

    def __init__(self, profile: Profile, game: str) -> None:
        super().__init__()
        self._profile, self._game, self._list = profile, game, ListView()

    def compose(self) -> ComposeResult:
        title = TitleBar()
        title.show(one_line(f"{self._profile.name} ✓ · {self._game}"), Text())
        yield title
        yield Static(Text("\n").join(self._figures()), id="figures")
        yield self._list
        yield Footer()

    def on_resize(self) -> None:
        self._list.show(lobby_lists.recent_games(self._profile), self.size.width)

    def on_data_table_row_selected(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if self._list.selected:
            self.post_message(go.Watch(self._list.selected))

    def _figures(self) -> list[Text]:
        profile, record = self._profile, lobby_lists.record_of
        lines = [Text("No rating yet", "bold")]
        if profile.games:
            likely = "likely {} to {}".format(*profile.rating_interval)
            results = f"{counted(profile.games, 'rated game')}, {record(profile)} won-tied-lost"
            rating = (f"Rated {lobby_lists.rating_of(profile)}", f"bold {ink.GOLD}")
            lines = [Text.assemble(rating, f", {likely} · {results}")]
        others = [one for one in profile.ratings if one.games and one.ruleset != profile.ruleset]
        if rated := ", ".join(f"{one.ruleset} {lobby_lists.rating_of(one)}" for one in others):
            lines.append(Text.assemble(("Other games: ", ink.FAINT), one_line(rated)))
        for label, met in (("Against", profile.head_to_head), ("Bots", profile.against_bots)):
            if results := ", ".join(f"{one.name} {record(one)}" for one in met[:6]):
                lines.append(Text.assemble((f"{label}: ", ink.FAINT), one_line(results)))
        for handover in profile.changed_hands[-1:]:
            lines.append(Text(f"The name changed hands on {one_line(handover.at[:10])}", ink.ALARM))
        return lines
