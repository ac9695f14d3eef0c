"""The commands that explain a game: review and check."""

import typer

app = typer.Typer()
