"""The commands with which an operator removes things, openly."""

import typer

app = typer.Typer()
