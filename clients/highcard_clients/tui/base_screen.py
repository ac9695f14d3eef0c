"""What every full screen can do: work in the background, complain, and offer its keys."""

from collections.abc import Awaitable, Callable
from typing import Final, TypeVarTuple

from rich.text import Text
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen
from textual.worker import Worker

from highcard.errors import HighcardError
from highcard.text.wording import inert
from highcard_clients.tui import palette as ink
from highcard_clients.tui.dialogs import Sheet

_LASTING_SECONDS: Final = 3600

Ts = TypeVarTuple("Ts")


def complain(node: DOMNode, trouble: object, *, lasting: bool = False) -> None:
    seconds = _LASTING_SECONDS if lasting else None
    node.app.notify(inert(str(trouble)), severity="warning", timeout=seconds, markup=False)


def attempt(
    node: DOMNode, work: Callable[[*Ts], Awaitable[object]], *arguments: *Ts
) -> Worker[None]:
    """Work in the background for as long as a screen or the app is there, and show a failure."""

    async def run() -> None:
        try:
            await work(*arguments)
        except (HighcardError, OSError) as error:
            complain(node, error)

    return node.run_worker(run)


class BaseScreen(Screen[None]):
    # For the help screen.
    rules = ""
    _withheld: frozenset[str] = frozenset()

    def offer(self, **actions: object) -> None:
        """Turn the keys of these actions on or off. Those of the others are always on."""
        withheld = frozenset(action for action, is_on in actions.items() if not is_on)
        if withheld != self._withheld:
            self._withheld = withheld
            self.refresh_bindings()

    def is_offered(self, action: str) -> bool:
        return action not in self._withheld

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.is_offered(action)

    def action_help(self) -> None:
        helped = [one for one in self.BINDINGS if isinstance(one, Binding) and one.tooltip]
        keys = [next(iter(Binding.make_bindings([one]))) for one in helped]
        lines = [
            Text.assemble((f"{self.app.get_key_display(key):>9}  ", ink.GOLD), key.tooltip)
            for key in keys
        ]
        rules = [Text(inert(self.rules)), Text()] if self.rules else []
        self.app.push_screen(Sheet("Help", rules + lines))
