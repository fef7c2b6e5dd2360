"""Runs the program, and reads what a bake says, to hold exports against."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

from readers import read_glb

EXAMPLES = Path(__file__).parents[2] / "examples"


def headwater(*arguments, status=0):
    done = subprocess.run([os.environ["HEADWATER_PROGRAM"], *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def corners_recipe(folder, terrain="resample = 2"):
    text = (EXAMPLES / "corners.toml").read_text(encoding="utf-8").replace("resample = 2", terrain)
    (folder / "corners.toml").write_text(text.replace("corners.asc", (EXAMPLES / "corners.asc").as_posix()))
    return folder / "corners.toml"


class Bake:
    def __init__(self, recipe, folder, *options):
        self.folder = folder
        self.log = headwater("bake", recipe, "--out", folder, *options)
        self.solution = json.loads((folder / "rivers.json").read_text(encoding="utf-8"))
        self.water = json.loads((folder / "water.json").read_text(encoding="utf-8"))

    def export(self, engine, out, *options, status=0):
        return headwater("export", self.folder, "--to", engine, "--out", out, *options, status=status)

    def readings(self, points):
        """The height, the water's level and the flow east and north at each point, with NaN where there is none."""
        at = [f"--at={x:.6f},{y:.6f}" for x, y in np.asarray(points)[:, :2]]
        found = json.loads(headwater("query", self.folder, "--json", *at))["readings"]
        return np.array([[one["height"], one["level"], *one["flow"]] for one in found], float)

    def vertices(self, *kinds):
        nodes = read_glb(self.folder / "water.glb")
        found = np.vstack([node["POSITION"] for name, node in nodes.items() if name.startswith(kinds)])
        return found[:, [0, 2, 1]] * [1, -1, 1] + [*self.water["origin"], 0]

    def stations(self, *columns):
        return np.column_stack([self.solution["rivers"][0]["stations"][name] for name in columns])
