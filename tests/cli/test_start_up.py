import subprocess
import sys

HEAVY = {
    "sqlalchemy",
    "sqlite3",
    "aiosqlite",
    "alembic",
    "asyncpg",
    "textual",
    "rich",
    "websockets",
}


def test_help_imports_no_database_or_ui_library():
    command = [sys.executable, "-X", "importtime", "-m", "highcard_clients.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.split("\n")
    }
    assert "typer" in imported
    assert imported & HEAVY == set()
    assert "simulate" in done.stdout
