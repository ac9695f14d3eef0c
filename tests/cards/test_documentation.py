import doctest

from tests.support import ROOT


def test_the_examples_in_the_manual_run():
    page = ROOT / "docs" / "cards.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted) == (0, page.read_text("utf-8").count(">>> "))
