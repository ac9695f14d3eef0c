"""The commands for names and ratings."""

import typer

app = typer.Typer()
