"""The commands for the ledger: checkpoint, proof and mirror."""

import typer

app = typer.Typer()
