"""The other servers on the same database. This is the case where there can be none."""

from collections.abc import Sequence


class Peers:
    # Whether another server may append to a game that is live here.
    shared = False

    def runs(self, game_id: str) -> bool:
        """Whether this server plays the table's bots and keeps its clock."""
        return True

    def is_run_elsewhere(self, game_id: str) -> bool:
        return False

    def opened(self, game_id: str, *, created: bool) -> None:
        """An unfinished table has come into this server's memory."""

    def changed(self, game_id: str) -> None:
        """The table's presence has changed, or it has left this server's memory."""

    def appended(self, game_id: str, seq: int) -> None:
        """This server has stored the game's events up to this one."""

    async def seats_elsewhere(self, game_ids: Sequence[str]) -> dict[str, set[int]]:
        """Return the seats whose players are connected to other servers."""
        return {}
