"""The other servers on the same database. This is the case where there can be none."""

from highcard.live.table import Table


class Peers:
    # Whether another server may append to a game that is live here.
    shared = False

    def runs(self, table: Table) -> bool:
        """Whether this server plays the table's bots and keeps its clock."""
        return True

    def is_run_elsewhere(self, table: Table) -> bool:
        return False

    def opened(self, table: Table, *, created: bool) -> None:
        if not created:
            table.restart_clock()

    def changed(self, table: Table) -> None:
        """The table's presence has changed, or it has left this server's memory."""

    def appended(self, table: Table) -> None:
        """This server has stored events of the table's game."""
