import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import BROOK, HEXES, HILLS, PLANET, contents_of, program, valley_heights

import headwater as hw


def test_a_tilted_plane_drains_east_and_its_pit_fills():
    heights = np.tile(-np.arange(9.0), (7, 1))
    drainage = hw.drain(hw.Heightmap(heights, 2))
    assert (drainage.directions[1:-1, 1:-1] == 0).all()
    assert np.diff(drainage.catchment[3, 1:]).tolist() == [4] * 7
    heights[3, 4] = -20
    assert hw.drain(hw.Heightmap(heights, 2)).filled[3, 4] == -5


def test_stations_are_those_of_rivers_json(world):
    river = world.solution.rivers["brook"]
    saved = json.loads(world.solution.json())["rivers"][0]
    assert river.stations.xy.T.tolist() == [saved["stations"].pop("x"), saved["stations"].pop("y")]
    for name, values in saved["stations"].items():
        assert getattr(river.stations, name).tolist() == values
    assert river.spline.tolist() == saved["spline"] and river.into.kind == saved["into"]["kind"] == "edge"
    assert river.stations.distance[-1] == pytest.approx(world.measure()["rivers"][0]["length"], abs=10)


def test_a_bowl_holds_a_round_lake():
    y, x = np.mgrid[-40:41, -40:41]
    ground = hw.Heightmap(np.hypot(x, y) / 4, 1)
    lake = hw.solve(ground, hw.Recipe(lake=[{"name": "tarn", "at": (40, 40), "level": 5}])).lakes["tarn"]
    assert lake.level == 5 and lake.islands == []
    assert np.hypot(*(lake.outline - 40).T) == pytest.approx(20, abs=1)


def test_a_grid_moves_the_rivers_with_it(ground, world):
    moved = hw.Heightmap(ground.heights, grid=ground.grid._replace(west=999.5, north=2096.5))
    recipe = BROOK.vary(place=None).with_river("brook", sketch=[[1010, 2048], [1128, 2048]])
    there = hw.carve(moved, hw.solve(moved, recipe))
    assert np.array_equal(there.ground, world.ground)
    assert there.water().surface.origin == (1000, 2000)
    assert there.query((1060, 2048)).depth == pytest.approx(world.query((60, 48)).depth)


def test_a_solution_is_carved_only_into_its_own_ground(ground, world):
    Path("rivers.json").write_text(world.solution.json())
    assert np.array_equal(hw.carve(ground, hw.Solution.read("rivers.json", ground)).ground, world.ground)
    other = ground.with_heights(ground.heights + 1)
    for step in lambda: hw.carve(other, world.solution), lambda: hw.Solution.read("rivers.json", other):
        with pytest.raises(hw.InputError, match="other ground"):
            step()


def test_the_mesh_and_queries_agree_with_the_stations(world):
    stations = world.solution.rivers["brook"].stations
    middle = slice(3, -8)
    readings = world.query(stations.xy[middle])
    assert readings.level == pytest.approx(stations.surface[middle], abs=0.01)
    assert readings.height + readings.depth == pytest.approx(readings.level)
    assert (readings.flow[:, 0] > 0).all()
    dry = world.query([[[5, 90], [-50, 0]]])
    assert dry.flow.shape == (1, 2, 2) and np.isnan(dry.level).all()
    assert dry.height[0, 0] == world.ground.heights[6, 5] and np.isnan(dry.height[0, 1])
    assert world.query(np.empty((0, 2))).height.shape == (0,)
    for bad in (1, 2, 3), (np.nan, 0):
        with pytest.raises(hw.InputError, match="points"):
            world.query(bad)

    mesh = world.water().surface
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert (areas > 0).all() and 6 * 100 < areas.sum() < 12 * 130
    assert np.linalg.norm(mesh.normals, axis=1) == pytest.approx(1)


def test_a_cliff_has_a_fall_and_a_ridge_has_culverts():
    heights = valley_heights()
    heights[:, 90:] -= 6
    heights[:, 30:62] += 8
    ground = hw.Heightmap(heights, 1)
    world = hw.carve(ground, hw.solve(ground, BROOK))
    water = world.water()
    assert sum(fall.drop for fall in water.falls) == pytest.approx(6, abs=1.5) and len(water.curtains.triangles) > 0
    assert [culvert.record["inlet"] for culvert in water.culverts] == [True, False]
    assert len(water.culverts[0].meshes["masonry"].triangles) > 0
    assert len(water.spray.positions) == 4 * len(water.patches.at) > 0
    assert len(world.water(spray_per_km=0).patches.at) == 0
    with pytest.raises(hw.InputError, match="water.lods"):
        world.water(lods=9)


def test_verify_finds_a_dam(world):
    report = world.verify(world.water())
    assert report.passed and len(report.checks) > len(world.verify().checks)
    dammed = world.ground.heights.copy()
    dammed[40:57, 60:66] = 51
    report = pickle.loads(pickle.dumps(world.verify(edited=dammed)))
    faults = [fault for check in report.checks.values() for fault in check.faults]
    assert not report.passed and any(fault.river == "brook" and abs(fault.x - 63) < 6 for fault in faults)
    assert "river 'brook'" in str(report)


def test_floods(world):
    filled = world.fill(50.5, at=(64, 48))
    assert filled.depth == pytest.approx(np.maximum(50.5 - world.ground.heights, 0), abs=1e-4)
    assert filled.volume == pytest.approx(filled.depth.sum(), rel=0.02)
    assert filled.places["mill"] == pytest.approx(50.5 - world.query(world.places["mill"]).height, abs=1e-3)
    assert len(filled.outlines) == 1 and filled.mesh.positions[:, 2].max() == pytest.approx(50.5, abs=0.01)
    rises = world.first_flood()
    wet = world.flood(1.5).depth > 0
    assert wet[rises < 1.49].all() and not wet[rises > 1.51].any() and 0 < wet.mean() < 1
    for bad in -1, np.nan, 1e9:
        with pytest.raises(hw.InputError, match="rise"):
            world.flood(bad)


def test_the_stages_and_bake_and_the_program_write_the_same_bytes():
    Path("hills.toml").write_text(HILLS.toml)
    assert program("bake", "hills.toml", "--out", "program").returncode == 0
    report = hw.bake("hills.toml", "baked")
    ground = HILLS.ground()
    world = hw.carve(ground, hw.solve(ground, HILLS))
    world.save("staged")
    assert contents_of("baked") == contents_of("program") == contents_of("staged")
    assert report.passed and report.world == world.solution.id
    assert np.array_equal(hw.World.open("baked").ground, world.ground)
    assert hw.verify_folder("baked").checks == report.checks
    assert world.preview(64).startswith(b"\x89PNG")

    (world.ground.heights + 3).tofile("raised.r32")
    assert not hw.verify_folder("baked", "raised.r32", height_range=(0, 1)).passed
    assert hw.bake(HILLS, None).figures["cut"] == report.figures["cut"]

    window = hw.Window(90, 100, 70, 50)
    hw.bake(HILLS, "part", window=window, rivers="baked/rivers.json", only="height")
    assert np.array_equal(hw.World.open("part").ground, world.ground.heights[window.slices])


@pytest.mark.parametrize(
    "options",
    [{"only": "all"}, {"patch": (91, 0)}, {"hex": (0.5, 1)}, {"memory": 0}, {"hex": (0, 0), "window": (0, 0, 9, 9)}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(hw.InputError, match=next(iter(options))):
        hw.bake(HILLS, "out", **options)
    assert contents_of(".") == {}


def test_a_planet_agrees_with_its_rivers_its_patch_and_its_folder():
    planet = hw.Planet.make(PLANET)
    river = max(planet.rivers.values(), key=lambda river: len(river.surface))
    assert planet.query(river.lat_lon[1:-2]).level == pytest.approx(river.surface[1:-2], abs=0.5)
    at = river.lat_lon[len(river.surface) // 2]
    patch = planet.patch(at, size=512, cell_size=4)
    assert river.name in patch.solution.rivers
    hw.bake(PLANET.vary(patch={"at": (0, 0), "size": 512, "cell_size": 4}), "patch", patch=at, only="height")
    assert np.array_equal(hw.World.open("patch").ground, patch.ground)
    hw.bake(PLANET, "planet", only="solution")
    assert hw.Planet.open("planet").id == planet.id
    with pytest.raises(hw.InputError, match="solve again"):
        hw.Planet.open("planet", PLANET.vary(seed=5))
    with pytest.raises(hw.InputError, match="latitude"):
        planet.query((120, 10))


def test_a_hex_map_agrees_with_its_hexes():
    hexes = hw.HexMap.solve(HEXES)
    table = hexes.table
    assert len(table.qr) == 7 and (1, 0) in hexes and (1, 1) not in hexes
    assert [hexes.hex_at(centre) for centre in table.centre] == list(map(tuple, table.qr))
    assert sorted(np.hypot(*table.centre.T)) == pytest.approx([0] + [600] * 6)
    window = hexes.window((1, 0))
    assert hexes.bake((1, 0), "hex").passed
    assert json.loads(Path("hex/rivers.json").read_text())["part"]["map_world"] == hexes.id
    with pytest.raises(hw.InputError, match="no longer match"):
        hw.World.open("hex").save("again")
    baked = hw.World.open("hex").before().heights
    inside = ~np.isnan(baked)
    assert inside.mean() == pytest.approx(3 / 4, abs=0.03)
    assert np.array_equal(baked[inside], hexes.ground(window).heights[inside])
    assert len(hexes.rivers().rivers) > 0
    with pytest.raises(hw.InputError, match="no hex 5,5"):
        hexes.bake((5, 5), "none")


def test_an_export_is_the_programs(world):
    world.save("baked")
    assert hw.export("baked", "beamng", "ours", origin=(3, 4), height_range=(-50, 500), level="vale").passed
    program("export", "baked", "--to", "beamng", "--out", "theirs", "--origin", "3,4", "--height-range", "-50", "500",
            "--level", "vale")
    assert contents_of(Path("ours")) == contents_of(Path("theirs"))
    with pytest.raises(hw.InputError, match="unreal"):
        hw.export("baked", "cryengine", "other")
