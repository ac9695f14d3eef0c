"""The manual leads where it says, and leaves no command out."""

import pkgutil
import re

import pytest

from highcard_clients.cli import commands
from highcard_clients.cli.index import COMMANDS, commands_in
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub("```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall("^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = []
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(page))
    ):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in PAGES if f"{page.name})" not in readme] == ["README.md"]


def test_every_command_is_in_the_help_and_in_the_manual():
    modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    defined = {name: module for module in modules for name in commands_in(module)}
    assert defined == {name: listing.module for name, listing in COMMANDS.items()}
    listed = set(re.findall(r"`(\w+)[ `]", prose(ROOT / "docs" / "commands.md")))
    assert defined.keys() - listed == set()
