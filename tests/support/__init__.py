import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"


def golden(name):
    return (DATA / "golden" / f"{name}.txt").read_bytes().decode()


def commands_in(page, word):
    """Return the lines of a manual page's shell blocks that hold a word."""
    blocks = re.findall("```sh\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(), re.S)
    return [line for block in blocks for line in block.splitlines() if word in line]
