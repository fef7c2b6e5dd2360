import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import headwater as hw

SOURCE = Path(__file__).resolve().parents[3]
# Only a hung test waits this long.
PATIENCE = 300

BROOK = hw.Recipe(
    river=[{"name": "brook", "sketch": [[10, 48], [128, 48]], "width": 6, "meander": 0}],
    place=[{"name": "mill", "at": [64, 62]}],
)
HILLS = hw.Recipe(
    seed=3,
    terrain={"size": 510, "relief": 30},
    river=[{"name": "beck", "sketch": [[60, 400], [250, 260], [510, 200]], "width": [5, 8]}],
)
HEXES = hw.Recipe(seed=2, hexes={"rings": 1, "width": 600, "cell_size": 4, "relief": 40})
PLANET = hw.Recipe(seed=4, planet={"radius": 300_000, "face_size": 32, "drainage_size": 32})


def valley_heights():
    """97 rows of 129 samples: a valley along y = 48 that falls to the east."""
    row, x = np.mgrid[:97, :129]
    return 50 - 0.01 * x + 0.05 * np.abs(row - 48)


def contents_of(folder):
    """A hash of each file under a folder. A folder within has None."""
    return {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
        for path in Path(folder).rglob("*")
    }


def program(*arguments):
    command = os.environ.get("HEADWATER_PROGRAM", SOURCE / "build/bin/headwater")
    return subprocess.run([command, *arguments], capture_output=True, text=True, timeout=PATIENCE)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=PATIENCE)
