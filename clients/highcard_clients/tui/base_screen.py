"""What every full screen can do: work in the background, complain, and explain its keys."""

from collections.abc import Awaitable, Callable
from typing import Final, TypeVarTuple

from textual.dom import DOMNode
from textual.screen import Screen
from textual.worker import Worker

from highcard.errors import HighcardError
from highcard.record.wording import inert
from highcard_clients.tui.dialogs import Help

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
    def action_help(self) -> None:
        self.app.push_screen(Help(self.BINDINGS))
