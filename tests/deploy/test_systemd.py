import shutil
import subprocess

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(
    not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed"
)

DEPLOY = ROOT / "deploy"
SERVICES = ["highcard@.service", "highcard-backup.service"]


def analyze(folder, name, *arguments, edit=lambda text: text):
    """Look at a unit as if Highcard were installed in this folder."""
    for program in ("highcard", "highcard-backup"):
        shutil.copy(DEPLOY / "highcard-backup", folder / program)
    for unit in [*SERVICES, name]:
        text = edit((DEPLOY / unit).read_text().replace("/opt/highcard/bin", str(folder)))
        (path := folder / unit.replace("@", "@8765")).write_text(text)
    done = subprocess.run(["systemd-analyze", *arguments, path], capture_output=True, text=True)
    return done.returncode, [line for line in done.stderr.splitlines() if "highcard" in line]


@pytest.mark.parametrize("name", [*SERVICES, "highcard-backup.timer"])
def test_systemd_accepts_a_unit_and_would_notice_a_mistake(tmp_path, name):
    assert analyze(tmp_path, name, "verify") == (0, [])
    assert analyze(tmp_path, name, "verify", edit=lambda t: t.replace("Descr", "Dsecr")) != (0, [])


@pytest.mark.parametrize("name", SERVICES)
def test_systemd_rates_a_service_s_exposure_below_two_in_ten(tmp_path, name):
    rating = (name, "security", "--offline=true", "--threshold=20")
    assert analyze(tmp_path, *rating)[0] == 0
    assert analyze(tmp_path, *rating, edit=lambda t: t.partition("CapabilityBoundingSet")[0])[0]


def test_the_server_is_started_again_however_often_it_fails():
    unit = (DEPLOY / "highcard@.service").read_text()
    assert "\nStartLimitIntervalSec=0\n" in unit.partition("[Service]")[0]


def test_the_admin_script_runs_a_command_with_the_server_s_settings(tmp_path):
    (tmp_path / "systemd-run").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "systemd-run").chmod(0o755)
    command = [DEPLOY / "highcard-admin", "admin", "mask", "A b"]
    given = subprocess.check_output(command, env={"PATH": str(tmp_path)}, text=True).splitlines()
    unit = dict(
        line.split("=", 1)
        for line in (DEPLOY / SERVICES[0]).read_text().splitlines()
        if "=" in line
    )
    assert given[-4:] == [unit["ExecStart"].split()[0], "admin", "mask", "A b"]
    assert {
        f"--uid={unit['User']}",
        f"--setenv={unit['Environment']}",
        f"--property=EnvironmentFile={unit['EnvironmentFile']}",
    } <= set(given)
