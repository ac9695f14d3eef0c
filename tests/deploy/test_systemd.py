import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(
    not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed"
)

UNIT = (ROOT / "deploy" / "highcard@.service").read_text()


def analyze(folder, text, *arguments):
    """Look at the unit as if Highcard were installed where this test's own copy is."""
    unit = folder / "highcard@8765.service"
    unit.write_text(text.replace("/opt/highcard/bin", str(Path(sys.executable).parent)))
    done = subprocess.run(["systemd-analyze", *arguments, unit], capture_output=True, text=True)
    return done.returncode, [line for line in done.stderr.splitlines() if "highcard" in line]


def test_systemd_accepts_the_unit_and_would_notice_a_mistake(tmp_path):
    assert analyze(tmp_path, UNIT, "verify") == (0, [])
    assert analyze(tmp_path, UNIT.replace("ProtectHome", "ProtectHoem"), "verify") != (0, [])


def test_systemd_rates_the_units_exposure_below_two_in_ten(tmp_path):
    rating = ("security", "--offline=true", "--threshold=20")
    assert analyze(tmp_path, UNIT, *rating)[0] == 0
    assert analyze(tmp_path, UNIT.partition("CapabilityBoundingSet")[0], *rating)[0] != 0
