from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"


def golden(name):
    return (DATA / "golden" / f"{name}.txt").read_bytes().decode()
