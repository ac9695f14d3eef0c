"""Commands for a user to paste."""

import shlex
import subprocess
import sys


def command_line(*words: str) -> str:
    """Spell a command so that it can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
