"""The commands that organise and show tournaments."""

import typer

app = typer.Typer()
