"""Driving sigtui as a user's shell would."""

import json
import subprocess
import sys
import time

SIGTUI = [sys.executable, "-m", "sigtui"]
QUICK = {"runs": 40, "simple_rounds": 300, "full_rounds": 300}
ENDLESS = {"runs": 20, "simple_rounds": 100, "full_rounds": 10**8}


def sets(values):
    return [part for name, value in values.items() for part in ("--set", f"{name}={value}")]


def shell(*arguments, **options):
    command = [*SIGTUI, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def shell_json(*arguments):
    done = shell(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout, parse_constant=lambda name: 1 / 0)


def eventually(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


def numbers(result):
    """Every number of a run, in a form that compares exactly."""
    return [
        {
            "metrics": cell.metrics,
            "curves": {name: curve.sums.tobytes() for name, curve in cell.curves.items()},
            "units": {name: column.tobytes() for name, column in cell.units.items()},
            "weights": {name: array.tobytes() for name, array in cell.weights.items()},
        }
        for cell in result.cells
    ]


def write_talks(folder, conversations=3, word="left"):
    folder.mkdir(exist_ok=True)
    things = ("mill", "lake", "fence", "tree", "hill", "gate", "road")
    for number in range(conversations):
        lines = [
            f"Ann: go {word} at the {things[(turn + number) % 7]}\nBo: the {things[turn % 5]} yes\n"
            for turn in range(30)
        ]
        (folder / f"talk{number}.txt").write_text("".join(lines))
    return folder
