"""The commands with which an operator removes things, openly."""

import typer

app = typer.Typer()
admin_app = typer.Typer(
    help="Hide games, end tables and manage names, also beside a running server.",
    no_args_is_help=True,
)
app.add_typer(admin_app, name="admin")
