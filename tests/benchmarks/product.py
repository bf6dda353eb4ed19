"""Runs the built program, for the scripts beside this one."""

import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "bin" / "driftlab"
REFERENCE_POTENTIALS = ("ou", "quartic", "double-well")


def json_from(*command: object) -> Any:
    words = [str(word) for word in command]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout)


def driftlab(*arguments: object, at: Iterable[tuple[float, float]] | None = None) -> Any:
    if at is None:
        return json_from(PROGRAM, *arguments, "--json")
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as points:
        points.writelines(f"{start},{end}\n" for start, end in at)
        points.flush()
        return driftlab(*arguments, "--at", points.name)


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for cells in (header, ["---"] * len(header)):
        print("|", " | ".join(cells), "|")
    for cells in rows:
        print("|", " | ".join(cells), "|", flush=True)
    print()
