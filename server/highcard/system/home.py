"""The user's data folder: the default database, the signing key and what clients remember."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Return the folder, without creating it."""
    override = os.environ.get("HIGHCARD_HOME")
    return Path(override).expanduser() if override else user_data_path("highcard", appauthor=False)
