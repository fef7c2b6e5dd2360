"""Terrain, curves and meshes arrive in the same place, in every engine."""

import json
import shutil
import sqlite3
import struct

import numpy as np
import pytest

from baked import Bake, corners_recipe, headwater
from imports import IMPORTERS, Axes, beamng_objects, in_hterrain, typed_numbers
from readers import package_points, read_glb, read_png, read_raw, read_ter

every_engine = pytest.mark.parametrize("engine", IMPORTERS)
OFF_LINE = 0.2  # Metres, in the sharpest bend.
CORNERS = {(0, 350): 80, (510, 350): 70, (0, 0): 60, (510, 0): 50}


def on_map(terrains):
    points = np.vstack([terrain.points.reshape(-1, 3) for terrain in terrains])
    return points[(np.abs(points[:, :2] - [255, 175]) < [255.5, 175.5]).all(axis=1)]


def nearest(points, at):
    return points[np.argmin(np.linalg.norm(points[:, :2] - at, axis=1))]


def distances_to_line(points, line):
    a, step = line[:-1], np.diff(line, axis=0)
    offsets = points[:, None] - a
    along = np.clip((offsets * step).sum(axis=2) / np.maximum((step * step).sum(axis=1), 1e-30), 0, 1)
    return np.linalg.norm(offsets - along[:, :, None] * step, axis=2).min(axis=1)


def assert_holds_the_bake(terrains, bake):
    points, step = on_map(terrains), terrains[0].step
    assert len(np.unique(points[:, :2].round(3), axis=0)) == 256 * 176
    for at, height in CORNERS.items():
        np.testing.assert_allclose(nearest(points, at), [*at, height], atol=step)
    by_river = points[distances_to_line(points[:, :2], bake.stations("x", "y")[::8]) < 12][::3]
    some = np.vstack([points[::97], by_river]).round(6)
    assert np.abs(some[:, 2] - bake.readings(some)[:, 0]).max() <= 0.51 * step


def cell_middles(terrain):
    return ((terrain.points[1:, 1:] + terrain.points[:-1, :-1]) / 2)[:, :, :2]


@every_engine
def test_terrain_has_the_bakes_heights(corners, exported, engine):
    assert_holds_the_bake(IMPORTERS[engine](exported(engine)).terrains, corners)


def test_hterrain_has_them_too(corners, exported):
    assert_holds_the_bake(in_hterrain(exported("godot")), corners)


@every_engine
def test_curves_lie_on_the_line_and_never_climb(corners, exported, engine):
    rivers = IMPORTERS[engine](exported(engine)).rivers
    assert len(rivers) == (1 if engine == "godot" else 3)  # The lake and the tunnel divide it.
    line, widths = corners.stations("x", "y", "surface"), corners.stations("width")[:, 0]
    for river in rivers:
        drawn = river.drawn()
        assert distances_to_line(drawn, line).max() < OFF_LINE
        assert (drawn[:, 2] - np.minimum.accumulate(drawn[:, 2])).max() < 1e-5
        if engine != "beamng":  # Its nodes are eased at ledges.
            assert distances_to_line(river.points, line).max() < 1e-3
        along = np.interp(river.points[:, 0], line[:, 0], np.arange(len(line)))  # It always heads east.
        np.testing.assert_allclose(river.widths, np.interp(along, np.arange(len(line)), widths), atol=0.01)
    open_water = line[np.isin(corners.stations("kind")[:, 0], ["open", "rapids", "fall"])]
    assert np.min([distances_to_line(open_water, river.drawn()) for river in rivers], axis=0).max() < OFF_LINE


@every_engine
def test_meshes_lie_where_the_bake_has_them(corners, exported, engine):
    meshes = IMPORTERS[engine](exported(engine)).meshes
    kinds = {"godot": ["water", "curtain", "culvert", "blocker", "puffs"], "beamng": ["fall", "culvert", "blocker"]}
    assert sorted(meshes) == sorted(kinds.get(engine, ["water", "curtain", "spray", "culvert", "blocker"]))
    for kind, vertices in meshes.items():
        if kind == "puffs":
            expected = np.loadtxt(corners.folder / "spray.csv", delimiter=",", skiprows=1, usecols=(0, 1, 2))
        else:
            expected = corners.vertices(*(["curtain", "spray"] if kind == "fall" else [kind]))
        np.testing.assert_allclose(vertices, expected, atol=2e-4)


@every_engine
def test_holes_are_the_culverts_and_the_padding(corners, exported, engine):
    (terrain,) = IMPORTERS[engine](exported(engine)).terrains
    middles = cell_middles(terrain)
    inside = (np.abs(middles - [255, 175]) < [255, 175]).all(axis=2)
    assert terrain.holes[~inside].all()
    cut = {tuple(at) for at in middles[terrain.holes & inside].round(3)}
    wanted = {(2 * column + 1, 349 - 2 * row) for one in corners.water["culverts"] for column, row in one["hole"]}
    assert wanted and cut == wanted


@pytest.mark.parametrize("engine, green", [("unreal", -1), ("unity", 1), ("godot", -1)])
def test_the_flow_map_has_the_engines_sign(corners, exported, engine, green):
    folder = exported(engine)
    scale = Axes(folder, np.eye(3)).manifest["flow"]["scale"]
    at = (corners.stations("x", "y")[np.isin(corners.stations("kind")[:, 0], ["open"])][:-4] / 2).round().astype(int)
    pixels = read_png(folder / "flow.png")[175 - at[:, 1], at[:, 0], :2]
    flow = corners.readings(2 * at)[:, 2:]
    assert np.abs(flow[:, 1]).max() > 0.2
    np.testing.assert_allclose((2 * pixels / 65535 - 1) * scale * [1, green], flow, atol=0.01)


def test_unitys_mesh_faces_up_and_flows_east_and_north(corners, exported):
    ours, baked = (read_glb(folder / "water.glb")["water_0_0"] for folder in (exported("unity"), corners.folder))
    a, b, c = ours["POSITION"][ours["triangles"]].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 1] >= 0).all()
    np.testing.assert_allclose(ours["NORMAL"], baked["NORMAL"] * [-1, 1, -1], atol=1e-6)
    np.testing.assert_allclose([0, 1] + ours["TEXCOORD_1"] * [1, -1], baked["TEXCOORD_1"] * [1, -1], atol=1e-6)
    np.testing.assert_allclose([0, 1] + ours["TEXCOORD_2"] * [1, -1], baked["TEXCOORD_2"], atol=1e-6)
    np.testing.assert_allclose(ours["COLOR_0"], baked["COLOR_0"], atol=1e-6)


def test_unreals_layers_and_weights_add_up(corners, exported):
    base, layer, whole, *weights = (read_png(exported("unreal") / f"{name}.png") for name in (
        "base", "difference", "heightmap", "weight_ground", "weight_bank", "weight_bed"))
    assert (base + layer - 32768 == whole).all() and (layer < 32768).any()
    assert not (layer != 32768)[read_png(exported("unreal") / "mask_corridor.png") == 0].any()
    assert (sum(weights) == 255).all() and all(weight.any() for weight in weights)
    assert (weights[2][:176, :256][read_png(corners.folder / "mask_water.png") > 0] == 255).all()


def test_beamngs_blocks_fill_the_lake(corners, exported):
    axes, (lake,) = Axes(exported("beamng"), np.eye(3)), corners.solution["lakes"]
    blocks = beamng_objects(exported("beamng"), "WaterBlock")
    middles, sizes = axes.points([one["position"] for one in blocks]), np.array([one["scale"] for one in blocks])
    shore = np.array(lake["outline"])
    inside = shore.mean(axis=0) + 0.9 * (shore - shore.mean(axis=0))
    assert ((np.abs(inside[:, None] - middles[:, :2]) < sizes[:, :2] / 2).all(axis=2).sum(axis=1) == 1).all()
    assert (middles[:, 2] == lake["level"]).all()
    assert (middles[:, 2] - sizes[:, 2] / 2 < corners.readings([shore.mean(axis=0)])[0, 0]).all()


def test_the_geopackage_holds_the_solution(corners, exported):
    package = sqlite3.connect(exported("gis") / "rivers.gpkg")

    def shapes(layer):
        return [package_points(blob) for blob, in package.execute(f"select geom from {layer}")]

    assert (shapes("rivers")[0] == corners.stations("x", "y", "surface")).all()
    assert (shapes("lakes")[0][:-1] == corners.solution["lakes"][0]["outline"]).all()
    corridor = json.loads((corners.folder / "corridors.geojson").read_text())["features"][0]["geometry"]
    assert (shapes("corridors")[0] == corridor["coordinates"][0]).all()
    assert [list(fall[0]) for fall in shapes("waterfalls")] == [fall["lip"] for fall in corners.water["waterfalls"]]
    assert [list(one[0]) for one in shapes("culverts")] == [one["at"] for one in corners.water["culverts"]]
    assert {"rapids", "lake", "underground"} < {kind for kind, in package.execute("select kind from reaches")}
    assert package.execute("select distinct srs_id from gpkg_contents").fetchall() == [(-1,)]  # Plain metres.


def test_the_geopackage_has_the_crossings(tmp_path):
    recipe = corners_recipe(tmp_path)
    recipe.write_text(recipe.read_text() + '[[road]]\nname = "lane"\nline = [[95, 170], [95, 290]]\n')
    bake = Bake(recipe, tmp_path / "baked")
    bake.export("gis", tmp_path / "gis")
    ((blob, road),) = sqlite3.connect(tmp_path / "gis" / "rivers.gpkg").execute("select geom, road from crossings")
    assert road == "lane" and package_points(blob)[[0, 2]].tolist() == bake.solution["crossings"][0]["abutments"]


def test_tiles_share_their_edges(corners, tmp_path):
    corners.export("unity", tmp_path / "unity", "--size", 65, "--origin", "-1000,30")
    tiles = IMPORTERS["unity"](tmp_path / "unity").terrains
    assert len(tiles) == 4 * 3
    assert_holds_the_bake(tiles, corners)
    west, east, north = (read_raw(tmp_path / "unity" / f"heightmap_{at}.raw") for at in ("x1_z1", "x2_z1", "x1_z2"))
    assert (west[:, -1] == east[:, 0]).all() and (west[-1] == north[0]).all()
    corners.export("godot", tmp_path / "godot", "--size", 129, "--height-range", 0, 3000)
    assert_holds_the_bake(in_hterrain(tmp_path / "godot"), corners)


def assert_rivers_lie_in_their_beds(world, side):
    (terrain,) = world.terrains
    assert terrain.points.shape[1] == side and not terrain.holes[len(terrain.holes) // 2, -1]
    ground = terrain.points.reshape(-1, 3)
    for at, height in CORNERS.items():
        assert abs(nearest(ground, at)[2] - height) < 0.3
    source = world.rivers[0].points[world.rivers[0].points[:, 0] < 140][1:]
    assert all(nearest(ground, point[:2])[2] < point[2] for point in source)


@pytest.mark.parametrize("engine, side", [("unreal", 505), ("unity", 257), ("godot", 513), ("beamng", 512)])
def test_carving_again_and_a_recipes_target_fill_the_engines_grid(corners, tmp_path, engine, side):
    assert "carved into" in corners.export(engine, tmp_path / "again", "--carve", "--size", side)
    assert_rivers_lie_in_their_beds(IMPORTERS[engine](tmp_path / "again"), side)
    aimed = Bake(corners_recipe(tmp_path, f'target = "{engine}"\ntarget_size = {side}'), tmp_path / "baked")
    assert "carved into" not in aimed.export(engine, tmp_path / "aimed")
    assert_rivers_lie_in_their_beds(IMPORTERS[engine](tmp_path / "aimed"), side)


@every_engine
def test_a_window_lines_up_with_the_whole(corners, tmp_path, engine):
    part = Bake(corners_recipe(tmp_path), tmp_path / "part", "--window", "60,0,129,129")
    part.export(engine, tmp_path / "out", "--origin", "20,50")
    world = IMPORTERS[engine](tmp_path / "out")
    assert Axes(tmp_path / "out", np.eye(3)).manifest["origin"] == [20, 50]
    (terrain,) = world.terrains
    solid = terrain.points[:-1, :-1][~terrain.holes][::23].round(6)
    assert np.abs(solid[:, 2] - corners.readings(solid)[:, 0]).max() <= 0.51 * terrain.step
    line = corners.stations("x", "y", "surface")
    assert world.rivers and all(distances_to_line(one.drawn(), line).max() < OFF_LINE for one in world.rivers)


def test_a_window_leaves_its_neighbours_water_to_them(tmp_path):
    part = Bake(corners_recipe(tmp_path), tmp_path / "part", "--window", "0,0,131,176")
    part.export("unity", tmp_path / "out", "--origin", "0,0")
    manifest = Axes(tmp_path / "out", np.eye(3)).manifest
    assert 255 < max(at["x"] for at in manifest["lakes"][0]["outline"]) < 263
    assert max(point["at"]["x"] for river in manifest["rivers"] for point in river["points"]) < 265


def test_the_water_round_a_broad_is_covered(tmp_path):
    rows, columns = np.indices((128, 128))
    bowl = 300 * np.exp(-(np.hypot(columns - 30, rows - 64) / 14) ** 2)
    (5000 - columns // 4 + 4 * np.abs(rows - 64) + 9 * np.maximum(0, 12 - columns) - bowl).astype("<u2").tofile(
        tmp_path / "slope.r16")
    recipe = slope_recipe(tmp_path, "slope.r16", 0)
    recipe.write_text(recipe.read_text().replace("[30, 128]", "[60, 128]") + "keep_direction = true\n"
                      "pin = [{at = [60, 128], level = 37.9}, {at = [90, 128], level = 37.88}]\n"
                      "[[river.broad]]\nfrom = [60, 128]\nto = [100, 128]\n[lakes]\nmin_area = 100\n")
    bake = Bake(recipe, tmp_path / "baked")
    bake.export("beamng", tmp_path / "out", "--origin", "0,0")
    behind_the_source = [44, 128]
    level = bake.readings([behind_the_source])[0, 1]
    over = [one["position"][2] for one in beamng_objects(tmp_path / "out", "WaterBlock")
            if (np.abs(np.subtract(one["position"][:2], behind_the_source)) <= np.divide(one["scale"][:2], 2)).all()]
    assert bake.stations("kind")[0] == "broad" and level - 0.101 < max(over) <= level


def test_verify_names_a_file_that_is_upside_down(tmp_path):
    (slope_samples(5000) + 9 * np.indices((128, 128))[0]).astype("<u2").tofile(tmp_path / "slope.r16")
    bake = Bake(slope_recipe(tmp_path, "slope.r16", 0), tmp_path / "baked")
    bake.export("unity", tmp_path / "out")
    read_raw(tmp_path / "out" / "heightmap.raw")[:128, :128].astype("<u2").tofile(tmp_path / "back.r16")
    assert "Flip Vertically" in headwater("verify", bake.folder, "--terrain", tmp_path / "back.r16", status=2)


def slope_recipe(folder, file, low):
    """Its samples are `slope_samples`, and its brook runs east along y = 128."""
    (folder / "slope.toml").write_text(f'[terrain]\nfile = "{file}"\ncell_size = 2\n'
                                       f'height_range = [{low}, {low + 512}]\n'
                                       '[[river]]\nsketch = [[30, 128], [254, 128]]\ncorridor = 0\nwidth = 8\n')
    return folder / "slope.toml"


def slope_samples(lowest):
    rows, columns = np.indices((128, 128))
    return lowest + 3 * (127 - columns) + 11 * np.abs(rows - 64) + rows % 3


def write_ter(file, samples, materials, version=9):
    file.write_bytes(struct.pack("<BI", version, len(samples)) + samples.astype("<u2").tobytes() + materials.tobytes()
                     + struct.pack("<I", 2) + b"\5grass\7asphalt")


def test_the_users_range_and_values_are_kept(tmp_path):
    samples = slope_samples(5000)
    samples.astype("<u2").tofile(tmp_path / "slope.r16")
    bake = Bake(slope_recipe(tmp_path, "slope.r16", -12.5), tmp_path / "baked")
    for engine, read in (("unreal", lambda out: read_png(out / "heightmap.png")),
                         ("unity", lambda out: read_raw(out / "heightmap.raw")[127::-1]),
                         ("godot", lambda out: read_raw(out / "hterrain.raw")),
                         ("beamng", lambda out: read_ter(out / "terrain.ter")[0][::-1])):
        bake.export(engine, tmp_path / engine)
        changed = read(tmp_path / engine)[:128, :128] != samples
        assert changed.any() and not changed[read_png(bake.folder / "mask_corridor.png") == 0].any()


def test_a_bed_under_the_range_is_not_clipped(tmp_path):
    slope_samples(0).astype("<u2").tofile(tmp_path / "slope.r16")
    bake = Bake(slope_recipe(tmp_path, "slope.r16", 0), tmp_path / "baked")
    assert "nothing is clipped" in bake.export("beamng", tmp_path / "out")
    ground = IMPORTERS["beamng"](tmp_path / "out").terrains[0].points.reshape(-1, 3)
    deepest = ground[np.argmin(ground[:, 2])]
    assert deepest[2] < -0.3 and abs(deepest[2] - bake.readings([deepest])[0, 0]) < 0.005


def test_a_ter_keeps_its_materials_through_a_bake_and_a_terraform(tmp_path):
    samples, materials = slope_samples(5000), (np.indices((128, 128))[0] > 100).astype("u1")
    materials[3, 5] = 255
    write_ter(tmp_path / "old.ter", samples, materials)
    bake = Bake(slope_recipe(tmp_path, "old.ter", 40), tmp_path / "baked")
    assert bake.readings([[10, 4]])[0, 0] == 40 + 512 * samples[2, 5] / 65536
    bake.export("beamng", tmp_path / "out", "--level", "my_map")
    heights, painted, names = read_ter(tmp_path / "out" / "terrain.ter")
    assert (painted == materials).all() and names == ["grass", "asphalt"] and (heights[:20] == samples[:20]).all()
    assert typed_numbers(tmp_path / "out", "maxHeight") == 512 and typed_numbers(tmp_path / "out", "position")[2] == 40
    assert beamng_objects(tmp_path / "out", "TerrainBlock")[0]["terrainFile"].startswith("/levels/my_map/")

    before = (tmp_path / "old.ter").read_bytes()
    (tmp_path / "line.csv").write_text("x,y\n-10,40\n300,40\n")
    headwater("terraform", tmp_path / "old.ter", tmp_path / "line.csv", "--name", "ditch", "--width", 10,
              "--bed-depth", 2, "--cell-size", 2, "--height-range", 40, 552, "--apply")
    heights, painted, names = read_ter(tmp_path / "old.ter")
    assert (np.abs(samples[20] - heights[20] - 256) <= 1).all() and (heights[30:] == samples[30:]).all()
    assert (painted == materials).all() and names == ["grass", "asphalt"]
    headwater("revert", tmp_path / "old.ter", "ditch", "--apply")
    assert (tmp_path / "old.ter").read_bytes() == before


@pytest.mark.parametrize("version, keep, cause", [(4, None, "version 4"), (9, 40000, "128 x 128"), (9, -3, "damaged")])
def test_an_unusable_ter_is_refused(tmp_path, version, keep, cause):
    write_ter(tmp_path / "old.ter", slope_samples(5000), np.zeros((128, 128), "u1"), version)
    (tmp_path / "old.ter").write_bytes((tmp_path / "old.ter").read_bytes()[:keep])
    assert cause in headwater("bake", slope_recipe(tmp_path, "old.ter", 0), "--out", tmp_path / "out", status=2)


def test_godots_path_is_read_back_as_a_sketch(corners, exported, tmp_path):
    recipe = corners_recipe(tmp_path)
    shutil.copy(exported("godot") / "water.tscn", tmp_path)
    lines = ['sketch = "water.tscn"' if line.startswith("sketch") else line for line in recipe.read_text().splitlines()]
    recipe.write_text("\n".join(lines))
    headwater("solve", recipe, "--out", tmp_path / "solved")
    sketch = np.array(json.loads((tmp_path / "solved" / "rivers.json").read_text())["rivers"][0]["sketch"])
    assert sketch[:, 0].ptp() > 450 and distances_to_line(sketch, corners.stations("x", "y")).max() < OFF_LINE


@pytest.mark.parametrize("engine", [*IMPORTERS, "gis"])
def test_any_threads_give_the_same_bytes(corners, exported, tmp_path, engine):
    corners.export(engine, tmp_path, "--threads", 1)
    assert (tmp_path / ".headwater-files").read_bytes() == (exported(engine) / ".headwater-files").read_bytes()
    assert "{{" not in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_a_name_stays_text(tmp_path):
    name = '"]\\ a/b:%é\')"'
    recipe = corners_recipe(tmp_path)
    recipe.write_text(recipe.read_text().replace('"brook"', json.dumps(name)))
    bake = Bake(recipe, tmp_path / "baked")
    for engine, importer in IMPORTERS.items():
        bake.export(engine, tmp_path / engine)
        assert importer(tmp_path / engine).rivers
        assert Axes(tmp_path / engine, np.eye(3)).manifest["rivers"][0]["river"] == name
    scene = (tmp_path / "godot" / "water.tscn").read_text(encoding="utf-8")
    assert '[node name="_]_ a_b__é\')_" type="Path3D"' in scene


@pytest.mark.parametrize("engine, options, cause", [
    ("unity", ["--size", 500], "257 or 513"), ("beamng", ["--size", 128], "--carve"), ("gis", ["--carve"], "as it is"),
    ("unreal", ["--level", "a"], "BeamNG"), ("beamng", ["--level", "../a"], "letters"), ("cryengine", [], "unreal"),
    ("godot", ["--origin", "900000,0"], "nearer")])
def test_a_refusal_names_its_cause_and_writes_nothing(corners, tmp_path, engine, options, cause):
    assert cause in corners.export(engine, tmp_path / "out", *options, status=2)
    assert not (tmp_path / "out").exists()


def test_a_bake_is_never_replaced_and_must_have_its_water(corners, tmp_path):
    assert "holds a bake" in corners.export("unity", corners.folder, status=2)
    headwater("bake", corners_recipe(tmp_path), "--only", "height", "--out", tmp_path / "dry")
    assert "--only" in headwater("export", tmp_path / "dry", "--to", "unity", "--out", tmp_path / "out", status=2)


def test_a_fault_in_the_heights_fails_the_export(corners, tmp_path):
    shutil.copytree(corners.folder, tmp_path / "baked")
    solution = json.loads((tmp_path / "baked" / "rivers.json").read_text())
    stations = solution["rivers"][0]["stations"]
    stations["surface"] = [level + 2 * (i < 10) for i, level in enumerate(stations["surface"])]
    (tmp_path / "baked" / "rivers.json").write_text(json.dumps(solution))
    log = headwater("export", tmp_path / "baked", "--to", "unreal", "--out", tmp_path / "out", status=1)
    assert "FAILED  banks" in log
