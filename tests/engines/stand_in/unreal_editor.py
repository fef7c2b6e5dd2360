"""Runs an export's script in the stand-in `unreal` module, and reads the level afterwards."""

import importlib.util
import json
import runpy
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np


class Body(NamedTuple):
    """A water body as the engine last built it, in the world's centimetres. Arrays have a row for each point."""

    kind: str  # river, lake or ocean
    label: str
    location: np.ndarray
    points: np.ndarray
    arrive: np.ndarray
    leave: np.ndarray
    widths: np.ndarray
    depths: np.ndarray
    velocities: np.ndarray
    materials: dict
    carves: bool
    actor: object


class Mesh(NamedTuple):
    low: np.ndarray
    high: np.ndarray
    collision: str
    visible: bool
    asset: object


class Outcome(NamedTuple):
    status: str  # DONE, DRY RUN or FAILED
    log: str
    bodies: list
    meshes: dict  # By label.
    carved: bool  # Whether any landscape differs from its import.


def xyz(vector):
    return np.array([vector["x"], vector["y"], vector["z"]], float)


class Editor:
    """An empty level."""

    def __init__(self):
        spec = importlib.util.spec_from_file_location("unreal", Path(__file__).with_name("unreal.py"))
        self.unreal = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.unreal)

    def import_landscape(self, folder, samples, holes=None):
        """As a user does, with the numbers of the export in `folder`."""
        terrain = json.loads((Path(folder) / "headwater.json").read_text(encoding="utf-8"))["terrain"]
        landscape = self.unreal.Landscape(samples, xyz(terrain["location"]), xyz(terrain["scale"]), holes)
        self.unreal._actors.append(landscape)
        return landscape

    def run(self, folder, *arguments):
        script = str(Path(folder) / "headwater_import.py")
        self.unreal._log.clear()
        for landscape in self.unreal._all(self.unreal.Landscape):
            landscape._merge_layers()  # The editor draws frames between runs.
        with mock.patch.dict(sys.modules, unreal=self.unreal):
            with mock.patch.object(sys, "argv", [script, *map(str, arguments)]):
                runpy.run_path(script, run_name="__main__")
        lines = [text for _, text in self.unreal._log]
        status = lines[-1].removeprefix("===== HEADWATER ").split(".")[0] if lines else ""
        carved = any(landscape._carved() for landscape in self.unreal._all(self.unreal.Landscape))
        return Outcome(status, "\n".join(lines), self.bodies(), self.meshes(), carved)

    def bodies(self):
        return [read_body(actor) for actor in self.unreal._all(self.unreal._WaterBody)]

    def meshes(self):
        parts = {actor._label: actor._values["static_mesh_component"]
                 for actor in self.unreal._all(self.unreal.StaticMeshActor)}
        return {label: Mesh(*part._bounds(), part._profile, part._visible, part._mesh) for label, part in parts.items()}


def read_body(actor):
    def column(read):
        return np.array([read(point) for point in actor._built])

    materials = {slot: value and value.get_name() for slot, value in actor._part._values.items()
                 if slot.endswith("_material")}
    tangents = column(lambda point: point.tangents or np.zeros((2, 3)))
    return Body(type(actor).__name__.removeprefix("WaterBody").lower(), actor._label, actor._location.copy(),
                column(lambda point: point.at) + actor._location, tangents[:, 0], tangents[:, 1],
                column(lambda point: point.width), column(lambda point: point.depth),
                column(lambda point: point.velocity), materials, actor._carves(), actor)


def run_export(folder, samples, *arguments, holes=None):
    """Imports `samples` (uint16, north row first) into a new level, and runs the script that is in `folder`."""
    editor = Editor()
    editor.import_landscape(folder, samples, holes)
    return editor.run(folder, *arguments)
