"""What each engine makes of an export, by its own formulas, brought back to the map's metres east, north and up."""

import json
from typing import NamedTuple

import numpy as np

from readers import read_collada_positions, read_exr, read_glb, read_png, read_raw, read_ter, scene_arrays
from stand_in.unreal_editor import run_export, xyz


class Terrain(NamedTuple):
    points: np.ndarray  # Rows, columns and then east, north and up.
    holes: np.ndarray  # For each cell.
    step: float


class River(NamedTuple):
    points: np.ndarray
    tangents: np.ndarray
    widths: np.ndarray

    def drawn(self, steps=24):
        """The cubic curve, finely."""
        t = np.linspace(0, 1, steps + 1)[None, :, None]
        a, b, leave, arrive = (part[:, None] for part in (self.points[:-1], self.points[1:], self.tangents[:-1],
                                                          self.tangents[1:]))
        return (a + (b - a) * t * t * (3 - 2 * t) + leave * t * (1 - t) ** 2 - arrive * t * t * (1 - t)).reshape(-1, 3)


class Import(NamedTuple):
    terrains: list  # The tiles.
    rivers: list
    meshes: dict  # Vertices, by the first word of their node's name.


class Axes:
    def __init__(self, folder, matrix):
        """`matrix` has the engine's x, y and z as rows."""
        self.manifest = json.loads((folder / "headwater.json").read_text(encoding="utf-8"))
        self.matrix = np.array(matrix, float)

    def vectors(self, values):
        return np.asarray(values) @ self.matrix

    def points(self, values):
        return self.vectors(values) + [*self.manifest["origin"], 0]

    def meshes(self, nodes, importer):
        kinds = {name.split("_")[0] for name in nodes}
        return {kind: self.points(np.vstack([node["POSITION"] for name, node in nodes.items() if name.startswith(kind)])
                                  @ np.array(importer)) for kind in kinds}


def typed_numbers(folder, field):
    """As the how-to gives them."""
    rows = (line.split("|") for line in (folder / "README.md").read_text(encoding="utf-8").splitlines())
    return np.array(next(row[2] for row in rows if len(row) == 4 and row[1].strip() == field).split(","), float)


def indices(samples):
    rows, columns = np.indices(samples.shape)
    return columns, rows


def in_unreal(folder):
    axes = Axes(folder, np.diag([0.01, -0.01, 0.01]))
    samples, visibility = read_png(folder / "heightmap.png"), read_png(folder / "visibility.png")
    scale = typed_numbers(folder, "Scale")
    local = np.dstack([*indices(samples), (samples - 32768) / 128])
    terrain = Terrain(axes.points(typed_numbers(folder, "Location (its corner)") + local * scale),
                      visibility[:-1, :-1] > 170, scale[2] / 12800)
    outcome = run_export(folder, samples.astype("u2"), "--apply", holes=visibility > 170)
    assert outcome.status == "DONE" and not outcome.carved, outcome.log
    rivers = [River(axes.points(body.points), axes.vectors(body.leave), body.widths / 100)
              for body in outcome.bodies if body.kind == "river"]
    nodes = {name: node for file in ("water.glb", "details.glb") if (folder / file).exists()
             for name, node in read_glb(folder / file).items()}
    return Import([terrain], rivers, axes.meshes(nodes, [[100, 0, 0], [0, 0, 100], [0, 100, 0]]))


def in_unity(folder):
    axes = Axes(folder, [[1, 0, 0], [0, 0, 1], [0, 1, 0]])
    size, terrains = typed_numbers(folder, "Terrain Size"), []
    for tile in axes.manifest["terrain"]["tiles"]:
        samples = read_raw(folder / tile["file"])
        assert len(samples) in [2 ** n + 1 for n in range(5, 13)]
        x, z = (index / (len(samples) - 1) for index in indices(samples))
        points = typed_numbers(folder, tile["file"]) + np.dstack([x, samples / 65536, z]) * size
        terrains.append(Terrain(axes.points(points), read_png(folder / tile["holes"])[::-1] > 0, size[1] / 65536))
    rivers = [River(axes.points([xyz(point["at"]) for point in river["points"]]),
                    axes.vectors([xyz(point["tangent"]) for point in river["points"]]),
                    np.array([point["width"] for point in river["points"]])) for river in axes.manifest["rivers"]]
    return Import(terrains, rivers, axes.meshes(read_glb(folder / "water.glb"), np.diag([-1, 1, 1])))


GODOT = [[1, 0, 0], [0, 0, 1], [0, -1, 0]]


def terrain3d_holes(folder):
    marked = read_png(folder / "holes.png") > 0
    return marked[1:, 1:] | marked[:-1, 1:] | marked[1:, :-1] | marked[:-1, :-1]


def in_godot(folder):
    axes = Axes(folder, GODOT)
    channels = read_exr(folder / "heightmap.exr")
    assert sorted(channels) == ["B", "G", "R"]
    first, (spacing,) = typed_numbers(folder, "Import Position, 1.1"), typed_numbers(folder, "Vertex Spacing")
    assert not (first % typed_numbers(folder, "Region Size")).any()
    x, z = ((index + start) * spacing for index, start in zip(indices(channels["R"]), first))
    terrain = Terrain(axes.points(np.dstack([x, channels["R"], z])), terrain3d_holes(folder), 1e-4)

    scene, rivers = (folder / "water.tscn").read_text(encoding="utf-8"), []
    for numbers, widths in zip(scene_arrays(scene, "points"), scene_arrays(scene, "metadata/widths"), strict=True):
        handle_in, handle_out, at = numbers.reshape(-1, 3, 3).transpose(1, 0, 2)
        assert (handle_in == -handle_out).all()
        rivers.append(River(axes.points(at), axes.vectors(3 * handle_out), widths))
    meshes = axes.meshes(read_glb(folder / "water.glb"), np.eye(3))
    for buffer in scene_arrays(scene, "buffer"):
        meshes["puffs"] = axes.points(buffer.reshape(-1, 16)[:, [3, 7, 11]])
    return Import([terrain], rivers, meshes)


def in_hterrain(folder):
    axes, terrains = Axes(folder, GODOT), []
    (low,), (high,) = typed_numbers(folder, "Min height"), typed_numbers(folder, "Max height")
    assert max(-low, high) <= 2000
    for tile in axes.manifest["terrain"]["hterrain"]["tiles"]:
        samples = read_raw(folder / tile["file"])
        x, z = indices(samples)
        local = np.dstack([x, low + (high - low) * samples / 65535, z]) * typed_numbers(folder, "Map Scale")
        points = axes.points(typed_numbers(folder, "Position of " + tile["file"]) + local)
        terrains.append(Terrain(points, None, (high - low) / 65535))
    return terrains


def beamng_objects(folder, kind):
    objects = map(json.loads, (folder / "items.level.json").read_text(encoding="utf-8").split("\n")[:-1])
    return [item for item in objects if item["class"] == kind]


def in_beamng(folder):
    axes = Axes(folder, np.eye(3))
    (block,) = beamng_objects(folder, "TerrainBlock")
    samples, materials, _ = read_ter(folder / block["terrainFile"].split("/")[-1])
    assert len(samples) in [2 ** n for n in range(7, 14)]
    scale = [block["squareSize"], block["squareSize"], block["maxHeight"] / 65536]
    terrain = Terrain(axes.points(block["position"] + np.dstack([*indices(samples), samples]) * scale),
                      materials[:-1, :-1] == 255, scale[2])
    rivers = []
    for river in beamng_objects(folder, "River"):
        nodes = np.array(river["nodes"])
        padded = np.vstack([nodes[:1], nodes, nodes[-1:]])[:, :3]
        rivers.append(River(axes.points(nodes[:, :3]), (padded[2:] - padded[:-2]) / 2, nodes[:, 3]))
    shapes = {item["shapeName"].split("/")[-1]: item["position"] for item in beamng_objects(folder, "TSStatic")}
    meshes = {file.removesuffix("s.dae"): axes.points(read_collada_positions(folder / file) + at)
              for file, at in shapes.items()}
    return Import([terrain], rivers, meshes)


IMPORTERS = {"unreal": in_unreal, "unity": in_unity, "godot": in_godot, "beamng": in_beamng}
