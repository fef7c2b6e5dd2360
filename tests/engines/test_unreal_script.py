"""The Unreal export's editor script, on a small hand-built export, in the stand-in `unreal` module."""

import ast
import json
import shutil
import struct
import sys
from pathlib import Path

import numpy as np
import pytest

from stand_in.unreal_editor import Editor, run_export, xyz

ENGINE = Path(__file__).resolve().parents[2] / "engines" / "unreal"
CELL, SIDE, SCALE_Z = 200.0, 127, 50.0
CORNER = np.array([0.0, -(SIDE - 1) * CELL, 9000.0])
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE]
UNCARVED = (30000 + 40 * ROWS - 70 * COLUMNS + ROWS * COLUMNS // 5).astype(np.uint16)
SAMPLES = (UNCARVED - 400 * (ROWS == 40)).astype(np.uint16)
AWKWARD = 'Å "quoted"/\\ name\n{0}%s'
# In glTF's axes and metres.
BOXES = {"curtain_0_0": ([10, 70, -172], [11, 74, -168]), "spray_0_0": ([9, 70, -175], [15, 72, -165]),
         "culvert_0": ([120, 60, -174], [124, 63, -170]), "blocker_0": ([122, 60, -173], [122.2, 62, -171])}


def vector(x, y, z):
    return {"x": float(x), "y": float(y), "z": float(z)}


def ground(column, row, above=0.0):
    height = (int(SAMPLES[row, column]) - 32768) * SCALE_Z / 128
    return vector(*CORNER + [column * CELL, row * CELL, height + above])


def reach(name, columns, row=40, width=300.0):
    return {"name": name, "river": name, "points": [
        {"at": ground(column, row, 100), "tangent": vector(2500, 300 * (-1) ** i, -40 * i), "width": width + 50 * i,
         "depth": 100.0 + i, "velocity": 80.0 + 10 * i} for i, column in enumerate(columns)]}


def lake(name, level=8800.0):
    outline = [{**ground(*at), "z": level} for at in ((70, 70), (90, 72), (88, 90), (72, 86))]
    return {"name": name, "level": level, "depth": 420.0, "on_river": True, "outline": outline}


def write_glb(file, boxes):
    model = {"materials": [{"name": "masonry"}], "nodes": [{"name": name, "mesh": i} for i, name in enumerate(boxes)],
             "meshes": [{"name": name, "primitives": [{"attributes": {"POSITION": i}}]}
                        for i, name in enumerate(boxes)],
             "accessors": [{"min": low, "max": high} for low, high in boxes.values()]}
    text = json.dumps(model).encode()
    file.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)


def write_export(folder, boxes=BOXES, **changes):
    last = SIDE - 1
    manifest = {
        "format": "headwater-export", "version": 1, "engine": "unreal", "world": "0123456789abcdef", "origin": [0, 0],
        "terrain": {"file": "heightmap.png", "columns": SIDE, "rows": SIDE, "location": vector(*CORNER),
                    "scale": vector(CELL, CELL, SCALE_Z)},
        "step": SCALE_Z / 128,
        "probes": [ground(*at) for at in ((0, 0), (last, 0), (0, last), (last, last), (20, 40), (63, 40), (20, 42))],
        "rivers": [reach("brook", (5, 20, 35, 55)), reach("brook 2", (70, 90, 110), width=600.0)],
        "lakes": [lake("brook")], "has_sea": False, "sea": {"level": 4000.0, "land": ground(0, last)},
        "meshes": [{"file": "details.glb", "name": name, "low": vector(100 * low[0], 100 * low[2], 100 * low[1]),
                    "high": vector(100 * high[0], 100 * high[2], 100 * high[1])}
                   for name, (low, high) in boxes.items()],
        **changes}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "headwater.json").write_text(json.dumps(manifest, ensure_ascii=False), encoding="utf-8")
    shutil.copy(ENGINE / "headwater_import.py", folder)
    if boxes:
        write_glb(folder / "details.glb", boxes)
    return manifest


class Scene:
    """An export, and a level with its landscape."""

    def __init__(self, folder):
        self.folder, self.manifest = folder, write_export(folder)
        self.editor = Editor()
        self.unreal = self.editor.unreal
        self.landscape = self.editor.import_landscape(folder, SAMPLES)

    def run(self, *arguments):
        return self.editor.run(self.folder, *arguments)

    def apply(self, *arguments):
        outcome = self.run("--apply", *arguments)
        assert outcome.status == "DONE", outcome.log
        return outcome

    def refused(self, *arguments):
        """The log of a run that must fail before it changes anything."""
        edits = len(self.unreal._edits)
        outcome = self.run("--apply", *arguments)
        assert (outcome.status, self.unreal._log[-1][0], len(self.unreal._edits)) == ("FAILED", "error", edits)
        assert "Traceback" not in outcome.log
        return outcome.log

    def spawn(self, kind, *location):
        return self.unreal.EditorActorSubsystem().spawn_actor_from_class(kind, self.unreal.Vector(*location))

    def naive_river(self):
        actor = self.spawn(self.unreal.WaterBodyRiver)
        points = [self.unreal.Vector(*xyz(point["at"])) for point in self.manifest["rivers"][0]["points"]]
        actor.get_water_spline().set_spline_points(points, self.unreal.SplineCoordinateSpace.WORLD)
        return actor

    def zones(self):
        return self.unreal._all(self.unreal.WaterZone)

    def alter_script(self, old, new):
        file = self.folder / "headwater_import.py"
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path / "valley")


def switch_off(actor):
    part = actor.get_water_body_component()
    settings = part.get_editor_property("curve_settings")
    settings.set_editor_property("use_curve_channel", False)
    part.set_editor_property("curve_settings", settings)
    part.set_editor_property("affects_landscape", False)


def zone_box(zone):
    size = zone.get_editor_property("zone_extent")
    half = np.array([size.x, size.y]) / 2
    return zone._location[:2] - half, zone._location[:2] + half


# The stand-in's traps bite


def test_a_later_body_rearms_an_earlier_one_which_then_carves(scene):
    switch_off(scene.naive_river())
    assert not scene.landscape._carved()
    switch_off(scene.spawn(scene.unreal.WaterBodyLake))
    assert scene.landscape._carved()


def test_the_second_path_carves_alone_and_its_struct_is_a_copy(scene):
    part = scene.naive_river().get_water_body_component()
    part.set_editor_property("affects_landscape", False)
    part.get_editor_property("curve_settings").set_editor_property("use_curve_channel", False)
    assert scene.landscape._carved()


def test_traces_miss_a_carve_until_the_layers_are_updated(scene):
    scene.naive_river()
    x, y, z = xyz(ground(20, 40))
    ray = (scene.unreal.Vector(x, y, 1e5), scene.unreal.Vector(x, y, -1e5), True, False, False)
    assert scene.landscape._components[0].line_trace_component(*ray)[0].z == pytest.approx(z)
    scene.landscape.force_layers_full_update()
    assert scene.landscape._components[0].line_trace_component(*ray)[0].z == pytest.approx(z - 150)


def test_a_spawned_body_has_no_materials(scene):
    scene.naive_river()
    assert set(scene.editor.bodies()[0].materials.values()) == {None}


def test_a_width_set_through_scale_reads_back_and_is_lost(scene):
    spline = scene.naive_river().get_water_spline()
    spline.set_scale_at_spline_point(0, scene.unreal.Vector(300, 100, 1))
    assert spline.get_scale_at_spline_point(0).x == 300
    spline.k2_synchronize_and_broadcast_data_change()
    assert scene.editor.bodies()[0].widths[0] == spline.get_scale_at_spline_point(0).x == 2048


def test_edits_read_back_but_are_not_built_until_synchronised(scene):
    actor = scene.naive_river()
    actor.get_water_body_component().set_river_width_at_spline_input_key(0.0, 300.0)
    assert actor.get_water_body_component().get_river_width_at_spline_input_key(0.0) == 300
    assert scene.editor.bodies()[0].widths[0] == 2048
    actor.get_water_spline().k2_synchronize_and_broadcast_data_change()
    assert scene.editor.bodies()[0].widths[0] == 300


def test_a_lake_at_zero_loses_the_height_in_its_points(scene):
    spline = scene.spawn(scene.unreal.WaterBodyLake).get_water_spline()
    spline.set_spline_points([scene.unreal.Vector(*xyz(at)) for at in lake("")["outline"]],
                             scene.unreal.SplineCoordinateSpace.WORLD)
    spline.k2_synchronize_and_broadcast_data_change()
    assert list(scene.editor.bodies()[0].points[:, 2]) == [0] * 4


def test_unknown_names_and_wrong_types_raise(scene):
    part = scene.naive_river().get_water_body_component()
    for slip in (lambda: part.set_editor_property("b_affects_landscape", False), lambda: part.river_width,
                 lambda: setattr(part, "river_width", 3), lambda: scene.unreal.WaterBodyStream):
        with pytest.raises(AttributeError):
            slip()
    with pytest.raises(TypeError):
        part.set_editor_property("water_material", "/Water/Materials/WaterSurface/Water_Material_River")


# What the script builds


def test_a_dry_run_says_what_it_would_do_and_touches_nothing(scene, monkeypatch):
    monkeypatch.delattr(scene.unreal.Landscape, "force_layers_full_update")
    outcome = scene.run()
    assert (outcome.status, scene.unreal._edits, scene.unreal._imports) == ("DRY RUN", [], [])
    for line in ("would make river 'brook 2'", "would make lake 'brook'", "would make mesh culvert_0", "water zone"):
        assert line in outcome.log


def test_a_dry_run_leaves_an_earlier_runs_actors_as_they_are(scene):
    scene.apply()
    write_export(scene.folder, lakes=[])
    scene.editor.bodies()[0].actor._arm()
    scene.unreal._edits.clear()
    assert "are set to carve it: ['brook']" in scene.run().log
    switch_off(scene.editor.bodies()[0].actor)
    assert len(scene.unreal._edits) == 2
    log = scene.run().log
    assert "would update river 'brook'" in log and "would remove 'brook'" in log and len(scene.unreal._edits) == 2


def test_rivers_have_every_value_with_all_height_in_their_points(tmp_path):
    manifest = write_export(tmp_path)
    outcome = run_export(tmp_path, SAMPLES, "--apply")
    assert (outcome.status, outcome.carved) == ("DONE", False), outcome.log
    assert [(body.kind, body.label, body.carves) for body in outcome.bodies] == [
        ("river", "brook", False), ("river", "brook 2", False), ("lake", "brook", False)]
    for body, river in zip(outcome.bodies, manifest["rivers"]):
        points = river["points"]
        assert body.location[2] == 0 and not body.actor._spline._closed
        for found, key in ((body.points, "at"), (body.arrive, "tangent"), (body.leave, "tangent")):
            np.testing.assert_allclose(found, [xyz(point[key]) for point in points])
        for found, key in ((body.widths, "width"), (body.depths, "depth"), (body.velocities, "velocity")):
            assert list(found) == [point[key] for point in points]
        assert len(body.materials) == 7 and all(body.materials.values())
        assert body.materials["water_material"] == "Water_Material_River"


def test_a_lake_lies_at_its_level_with_straight_shores(scene):
    body = scene.apply().bodies[2]
    np.testing.assert_allclose(body.points, [xyz(at) for at in scene.manifest["lakes"][0]["outline"]])
    sides = np.roll(body.points, -1, axis=0) - body.points
    np.testing.assert_allclose([body.leave, np.roll(body.arrive, -1, axis=0)], [sides, sides])
    assert body.actor._spline._closed and body.materials["water_material"] == "Water_Material_Lake"
    assert body.actor._part.get_editor_property("curve_settings").get_editor_property("channel_depth") == 420


def test_the_ocean_fills_a_zone_that_covers_the_landscape(scene):
    write_export(scene.folder, has_sea=True)
    ocean = scene.apply().bodies[-1]
    low, high = zone_box(*scene.zones())
    assert ocean.kind == "ocean" and all(ocean.materials.values()) and set(ocean.points[:, 2]) == {4000}
    np.testing.assert_allclose(ocean.points.mean(axis=0)[:2], xyz(ground(0, SIDE - 1))[:2])
    assert all(low < CORNER[:2]) and all(high > CORNER[:2] + (SIDE - 1) * CELL)
    size = ocean.actor._part.get_editor_property("ocean_extents")
    np.testing.assert_allclose([size.x, size.y], high - low)


def test_a_rise_changes_only_locations_and_leaves_the_sea(scene):
    write_export(scene.folder, has_sea=True)
    calm, flooded, again = scene.apply().bodies, scene.apply("--rise", 1.5).bodies, scene.apply().bodies
    for before, during, after in zip(calm, flooded, again):
        lift = [0, 0, 0 if before.kind == "ocean" else 150]
        np.testing.assert_allclose(during.location, before.location + lift)
        np.testing.assert_allclose(during.points, before.points + lift)
        np.testing.assert_allclose(after.points, before.points)


def test_the_zone_fits_the_water_and_resolves_the_narrowest_river(scene):
    write_export(scene.folder, rivers=[reach("rill", (5, 60, 120), width=30.0)], lakes=[])
    outcome = scene.apply()
    (zone,), points = scene.zones(), outcome.bodies[0].points[:, :2]
    low, high = zone_box(zone)
    assert np.all(low < points - 65)
    assert np.all(high > points + 65) and high[1] - low[1] < 3000
    texels = zone.get_editor_property("render_target_resolution")
    assert (texels.x, texels.y) == (2048, 512) and "Warnings: 0" in outcome.log
    assert not zone.get_editor_property("half_precision_texture")
    log = scene.apply("--texels", 1024).log
    assert "river 'rill' narrows to 30 cm" in log and "Warnings: 1" in log and scene.unreal._log[-1][0] == "warning"


def test_meshes_are_in_place_with_the_right_collision(scene):
    meshes = scene.apply().meshes
    assert {name: (mesh.collision, mesh.visible) for name, mesh in meshes.items()} == {
        "curtain_0_0": ("NoCollision", True), "spray_0_0": ("NoCollision", True),
        "culvert_0": ("BlockAll", True), "blocker_0": ("InvisibleWall", False)}
    np.testing.assert_allclose(meshes["culvert_0"].low, [12000, -17400, 6000])
    for mesh in meshes.values():
        flag = mesh.asset.get_editor_property("body_setup").get_editor_property("collision_trace_flag")
        assert flag.name == "CTF_USE_COMPLEX_AS_SIMPLE"
        assert not mesh.asset.get_editor_property("nanite_settings").get_editor_property("enabled")


def test_a_lone_mesh_is_found_under_the_name_of_its_file(scene):
    write_export(scene.folder, {"spray_0_0": BOXES["spray_0_0"]})
    assert scene.apply().meshes["spray_0_0"].asset.get_name() == "details"


def test_a_dry_world_needs_no_plugin(scene):
    write_export(scene.folder, {}, rivers=[], lakes=[])
    scene.unreal._disable_water_plugin()
    scene.apply()
    assert scene.unreal._actors == [scene.landscape]


def test_names_stay_text_and_may_repeat(scene):
    write_export(scene.folder, rivers=[reach(AWKWARD, (5, 20)), reach("x" * 2000, (30, 50))],
                 lakes=[lake(""), lake("", 8900.0)])
    assert repr(AWKWARD) in scene.run().log
    first, second = scene.apply().bodies, scene.apply().bodies
    assert [body.actor for body in first] == [body.actor for body in second]
    assert [body.label for body in second] == ["Å _quoted___ name__0__s", "x" * 100, "WaterBodyLake", "WaterBodyLake"]
    assert [body.location[2] for body in second[2:]] == [8800, 8900]


# Running it again


def test_a_second_run_keeps_the_actors_and_a_users_material(scene):
    part = scene.apply().bodies[0].actor.get_water_body_component()
    part.set_editor_property("water_material", scene.unreal.MaterialInterface("Muddy"))
    actors = list(scene.unreal._actors)
    assert scene.apply().bodies[0].materials["water_material"] == "Muddy"
    assert scene.unreal._actors == actors and len(scene.unreal._imports) == 1
    assert all(len(actor.get_editor_property("tags")) == 1 for actor in actors[1:])


def test_a_new_export_replaces_what_was_renamed_moved_or_dropped(scene):
    scene.apply()
    write_export(scene.folder, {"culvert_0": BOXES["spray_0_0"], "blocker_0": BOXES["blocker_0"]}, lakes=[],
                 rivers=[reach("brook", (5, 30)), reach("beck", (70, 90))], world="f" * 16)
    outcome = scene.apply()
    assert [(body.label, len(body.points)) for body in outcome.bodies] == [("brook", 2), ("beck", 2)]
    assert list(outcome.meshes) == ["culvert_0", "blocker_0"] and outcome.meshes["culvert_0"].low[0] == 900
    write_export(scene.folder, {}, rivers=[], lakes=[])
    scene.apply()
    assert scene.unreal._actors == [scene.landscape]


def test_running_again_undoes_a_carve_that_a_users_new_body_caused(scene):
    scene.apply()
    switch_off(scene.spawn(scene.unreal.WaterBodyLake, 1e6, 1e6, 0))
    assert scene.landscape._carved()
    assert not scene.apply().carved


def test_a_users_actors_are_never_touched(scene):
    pond = scene.spawn(scene.unreal.WaterBodyLake, 1e6, 1e6, 0)
    pond.set_actor_label("brook")
    switch_off(pond)
    (their_zone,) = scene.zones()
    scene.unreal._edits.clear()
    outcome = scene.apply()
    assert "switched carving back on for your 'brook'" in outcome.log
    assert not {pond, pond._part, pond._spline, their_zone, scene.landscape} & set(scene.unreal._edits)
    assert all(body.actor._part._values["water_zone_override"] is scene.zones()[1] for body in outcome.bodies[1:])
    duplicate = scene.spawn(scene.unreal.WaterBodyRiver, 1e6, 1e6, 0)
    duplicate.set_editor_property("tags", outcome.bodies[1].actor.get_editor_property("tags"))
    write_export(scene.folder, {}, rivers=[], lakes=[])
    scene.apply()
    assert scene.unreal._actors == [scene.landscape, their_zone, pond, duplicate]


def test_two_exports_share_a_level(scene, tmp_path):
    first = scene.apply().bodies
    other = tmp_path / "elsewhere" / "valley"
    write_export(other, rivers=[reach("brook", (5, 30))], lakes=[])
    scene.editor.import_landscape(other, SAMPLES)._location += [50000, -300, 0]
    moved = ("--apply", "--offset", 50000, -300)
    assert "another --name to keep both" in scene.editor.run(other, *moved).log
    outcome = scene.editor.run(other, *moved, "--name", "east")
    assert (outcome.status, outcome.carved, len(scene.zones())) == ("DONE", False, 2), outcome.log
    assert [body.actor for body in outcome.bodies[:3]] == [body.actor for body in first]
    np.testing.assert_allclose(outcome.bodies[3].points[0], first[0].points[0] + [50000, -300, 0])
    assert len(scene.apply().bodies) == 4


def test_a_moved_folder_takes_over_when_named(scene, tmp_path):
    scene.apply()
    scene.folder = Path(shutil.copytree(scene.folder, tmp_path / "moved" / "valley"))
    assert "--name valley to replace it" in scene.refused()
    assert len(scene.apply("--name", "Valley").bodies) == len(scene.apply().bodies) == 3


# The checks can fail


@pytest.mark.parametrize("attribute, change, cause", [
    ("_location", [CELL / 2, -CELL / 2, 0], "half a cell off"),
    ("_location", [-63 * CELL, -63 * CELL, 0], "its centre is where its corner belongs"),
    ("_location", [0, 0, 100], "+100.0 cm off in height"),
    ("_location", [7000, 0, 0], "--offset 7000.0 0.0"),
    ("_scale", [0, 0, 50], "its Z scale is 100.000000. Set it to 50.000000"),
    ("_scale", [-CELL / SIDE, -CELL / SIDE, 0], "X and Y scale is wrong"),
    ("_scale", [0, -2 * CELL, 0], "mirrored by a negative Scale"),
])
def test_a_misplaced_landscape_is_refused_with_its_cause(scene, attribute, change, cause):
    setattr(scene.landscape, attribute, getattr(scene.landscape, attribute) + change)
    assert cause in scene.refused()


def test_a_rotated_landscape_is_refused(scene):
    scene.landscape._rotation.yaw = 90.0
    assert "rotated" in scene.refused()


@pytest.mark.parametrize("samples, cause", [
    (SAMPLES[::-1], "mirrored north to south"), (SAMPLES[:, ::-1], "mirrored east to west"),
    (SAMPLES[::-1, ::-1], "turned half round"), (SAMPLES + 20, "off alike"),
    (UNCARVED, "base.png without difference.png"), (SAMPLES[:64, :64], "it spans 12600 by 12600 cm"),
])
def test_wrong_heights_are_refused_with_their_cause(scene, samples, cause):
    scene.unreal._actors.clear()
    scene.editor.import_landscape(scene.folder, samples)
    assert cause in scene.refused()


def test_a_probe_may_touch_a_hole_but_not_lie_in_one(scene):
    scene.landscape._holes[40, 20] = True
    assert scene.run().status == "DRY RUN"
    scene.landscape._holes[39:41, 19:21] = True
    assert "Ground is missing" in scene.refused()


def test_a_partitioned_landscape_must_be_loaded(scene):
    scene.landscape._partition()
    assert scene.run().status == "DRY RUN"
    scene.unreal._actors.pop()
    assert "not loaded" in scene.refused()
    del scene.unreal._actors[1:]
    assert "no collision to measure" in scene.refused()
    scene.unreal._actors.clear()
    assert "no landscape" in scene.refused()


def test_an_old_engine_and_a_missing_plugin_are_named(scene):
    scene.unreal._version = "5.5.4-40574608+++UE5+Release-5.5"
    assert "5.6 or later" in scene.refused()
    scene.unreal._version = "5.10.0-1+++UE5"
    scene.unreal._disable_water_plugin()
    assert "Water plugin is off" in scene.refused()


@pytest.mark.parametrize("arguments", [["--rise", "nan"], ["--texels", "1000"], ["--offset", "1"], ["--carve"]])
def test_bad_arguments_are_refused(scene, arguments):
    assert "See --help" in scene.refused(*arguments)


def test_help_does_not_exit_the_editor(scene, capsys):
    scene.run("--help")
    assert "--apply" in capsys.readouterr().out


def test_a_broken_export_is_refused(scene):
    (scene.folder / "details.glb").unlink()
    assert "details.glb is missing" in scene.refused()
    write_export(scene.folder, engine="unity")
    assert "--to unreal" in scene.refused()
    (scene.folder / "headwater.json").write_text("{")
    assert "cannot read" in scene.refused()


@pytest.mark.parametrize("old, new, complaints", [
    ("    finally:\n        disarm()", "    finally:\n        pass", ["still set to carve", "the ground moved"]),
    ('"use_curve_channel", False)', '"use_curve_channel", True)', ["still set to carve", "heights are wrong"]),
    ('    part.set_editor_property("curve_settings", settings)\n', "", ["the ground moved", "Channel Depth"]),
    ("    spline.k2_synchronize_and_broadcast_data_change()\n", "", ["built width of point 0 is 1.0"]),
    ("(float(index), point.width)", "(float(index), point.width / 2)", ["the width of point 0 is 150.0, not 300.0"]),
    ("(float(index), point.depth)", "(index + 0.5, point.depth)", ["the depth of point 0 is 150.0"]),
    ("(float(index), point.velocity)", "(float(index), point.velocity / 100)", ["the velocity of point 0"]),
    ("to_engine(point.leave)", "unreal.Vector()", ["leaving tangent of point 0"]),
    ("name, ring[0], points", "name, ring[0]._replace(z=0.0), points", ["lake 'brook': the location of point 0"]),
    ("in body.points], world", "in body.points * 2], world", ["it has 8 points, not 4"]),
    ("zone_actor.set_editor_property(name, value)", "pass", ["the water zone is not"]),
    ("unreal.IntPoint(*zone.texels)", "unreal.IntPoint(64, 64)", ["the water zone has 64 by 64 texels"]),
    ("part.set_collision_profile_name(collision_profile(name))", "pass", ["preset NoCollision"]),
    ('part.set_visibility(not name.startswith("blocker"))', "pass", ["blocker_0 is visible"]),
])
def test_reading_back_catches_a_script_that_falls_into_a_trap(scene, old, new, complaints):
    scene.alter_script(old, new)
    outcome = scene.run("--apply")
    assert outcome.status == "FAILED"
    for complaint in complaints:
        assert complaint in outcome.log


def test_a_material_that_does_not_load_fails_the_run(scene):
    del scene.unreal._assets["/Water/Materials/WaterInfo/DrawWaterInfo"]
    outcome = scene.run("--apply")
    assert outcome.status == "FAILED" and "no water_info_material" in outcome.log


def test_meshes_that_arrive_turned_or_not_at_all_fail_the_run(scene):
    scene.unreal._from_gltf = lambda points: 100 * points[:, [2, 0, 1]]
    outcome = scene.run("--apply")
    assert outcome.status == "FAILED" and "mesh culvert_0 spans" in outcome.log
    write_glb(scene.folder / "details.glb", {"everything": BOXES["culvert_0"]})
    assert "gave no mesh curtain_0_0" in scene.run("--apply").log


def test_an_error_half_way_leaves_no_body_carving_and_the_next_run_recovers(scene):
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(scene.unreal.WaterBodyRiverComponent, "set_river_depth_at_spline_input_key")
        outcome = scene.run("--apply")
    assert (outcome.status, outcome.carved) == ("FAILED", False) and "AttributeError" in outcome.log
    assert len(scene.apply().bodies) == 3 and len(scene.zones()) == 1


def test_the_script_needs_only_what_the_editor_has():
    tree = ast.parse((ENGINE / "headwater_import.py").read_text(encoding="utf-8"), feature_version=(3, 9))
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    assert modules - sys.stdlib_module_names == {"unreal"}


def test_the_how_to_has_its_placeholders_and_every_option(scene, capsys):
    scene.run("--help")
    options = {word.strip("[],") for word in capsys.readouterr().out.split() if word.strip("[").startswith("--")}
    text = (ENGINE / "README.md").read_text(encoding="utf-8")
    assert text.count("{{numbers}}") == text.count("{{corners}}") == 1
    assert {option for option in options if f"`{option}" not in text} == {"--help"}
