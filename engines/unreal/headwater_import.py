"""Puts a Headwater export's water and meshes on its landscape, in the Unreal editor. See README.md.

This is one file because the editor keeps imported modules until it restarts, and would mix those of two exports.
Lengths are in centimetres. A Failure stops the run; anything that reads back wrong is listed at its end.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import math
import re
import sys
import traceback
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, NamedTuple, NoReturn

import unreal

Json = dict[str, Any]

SLACK = 1.0  # Covers float32 anywhere on a landscape, and a number typed with few decimals.
TEXELS_ACROSS = 1.5  # A narrower river misses the centres of texels, and is drawn in dashes.
ZONE_MARGIN = 1000.0
LEAST_TEXELS = 512
HALF_FLOAT_RELIEF = 2000.0  # The zone's 16-bit floats hold this range of levels to a centimetre.
MOST_SOUNDINGS = 1000
MOST_PROBLEMS_SHOWN = 20


class Failure(Exception):
    """Something for the user to put right."""


class Vec(NamedTuple):
    x: float
    y: float
    z: float

    def plus(self, other: Vec, times: float = 1.0) -> Vec:
        return Vec(self.x + times * other.x, self.y + times * other.y, self.z + times * other.z)

    def minus(self, other: Vec) -> Vec:
        return self.plus(other, -1.0)

    def __str__(self) -> str:
        return f"({self.x:.2f}, {self.y:.2f}, {self.z:.2f})"


def from_json(value: Json) -> Vec:
    return Vec(value["x"], value["y"], value["z"])


def from_engine(value: Any) -> Vec:
    return Vec(value.x, value.y, value.z)


def to_engine(value: Vec) -> Any:
    return unreal.Vector(value.x, value.y, value.z)


def differs(a: Iterable[float], b: Iterable[float]) -> bool:
    return not all(abs(p - q) <= SLACK for p, q in zip(a, b))


def bounds_of(component: Any) -> tuple[Vec, Vec]:
    centre, half, _ = unreal.SystemLibrary.get_component_bounds(component)
    return from_engine(centre).minus(from_engine(half)), from_engine(centre).plus(from_engine(half))


def box_round(places: list[Vec]) -> tuple[Vec, Vec]:
    xs, ys, zs = zip(*places)
    return Vec(min(xs), min(ys), min(zs)), Vec(max(xs), max(ys), max(zs))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def actor_system() -> Any:
    return unreal.get_editor_subsystem(unreal.EditorActorSubsystem)


def actors_of(kind: str) -> list[Any]:
    """None are found of a class whose plugin is off."""
    return [actor for actor in actor_system().get_all_level_actors() if isinstance(actor, getattr(unreal, kind, ()))]


def say(text: str) -> None:
    unreal.log(f"Headwater: {text}")


# What to build


class Point(NamedTuple):
    at: Vec
    arrive: Vec
    leave: Vec
    width: float = 0.0
    depth: float = 0.0
    velocity: float = 0.0


class Body(NamedTuple):
    kind: str  # River, Lake or Ocean, as in the names of classes and materials.
    name: str
    location: Vec
    points: list[Point]
    depth: float

    def __str__(self) -> str:
        return f"{self.kind.lower()} {self.name!r}"


class Zone(NamedTuple):
    centre: Vec
    size: tuple[float, float]
    texels: tuple[int, int]
    half_floats: bool

    def texel(self) -> float:
        return max(length / count for length, count in zip(self.size, self.texels))


class Export:
    """headwater.json, with its places moved to where the user put the landscape."""

    def __init__(self, folder: Path, offset: Vec) -> None:
        file = folder / "headwater.json"
        try:
            self.json: Json = json.loads(file.read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise Failure(f"cannot read {file}: {error}. Run the script where the export wrote it") from error
        if [self.json.get(key) for key in ("format", "version", "engine")] != ["headwater-export", 1, "unreal"]:
            raise Failure(f"{file} was not written with this script. Export again with --to unreal")
        self.folder = folder
        self.offset = offset
        terrain = self.json["terrain"]
        self.corner = self.place(terrain["location"])
        self.scale = from_json(terrain["scale"])
        self.size = Vec((terrain["columns"] - 1) * self.scale.x, (terrain["rows"] - 1) * self.scale.y, 0.0)
        self.probes = [self.place(probe) for probe in self.json["probes"]]
        self.height_slack: float = SLACK + self.json["step"]
        for mesh in self.json["meshes"]:
            if not (folder / mesh["file"]).is_file():
                raise Failure(f"{folder / mesh['file']} is missing. Export again")

    def place(self, value: Json) -> Vec:
        return from_json(value).plus(self.offset)


def plan_river(export: Export, reach: Json, lift: Vec) -> Body:
    points = [Point(export.place(point["at"]).plus(lift), from_json(point["tangent"]), from_json(point["tangent"]),
                    point["width"], point["depth"], point["velocity"]) for point in reach["points"]]
    return Body("River", reach["name"], points[0].at._replace(z=lift.z), points, max(point.depth for point in points))


def plan_flat(kind: str, name: str, ring: list[Vec], level: float, depth: float) -> Body:
    """The engine moves a lake's or an ocean's points to its actor's Z, so that must be the level."""
    ring = [at._replace(z=level) for at in ring]
    # Tangents along the sides keep them straight, though the plugin may change the points' type.
    points = [Point(at, at.minus(ring[i - 1]), ring[(i + 1) % len(ring)].minus(at)) for i, at in enumerate(ring)]
    return Body(kind, name, ring[0], points, depth)


def plan_ocean(export: Export) -> Body:
    """An ocean lies outside its spline. A speck on the summit leaves the coast to the terrain."""
    level, summit = export.json["sea"]["level"], export.place(export.json["sea"]["land"])
    ring = [summit.plus(Vec(x, y, 0.0), 50.0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    lowest_storable = export.corner.z - 256 * export.scale.z
    ocean = plan_flat("Ocean", "sea", ring, level, max(level - lowest_storable, 100.0))
    # Its collision is centred on the actor.
    return ocean._replace(location=export.corner.plus(export.size, 0.5)._replace(z=level))


def plan_bodies(export: Export, rise: float) -> list[Body]:
    bodies = [plan_river(export, reach, Vec(0.0, 0.0, rise)) for reach in export.json["rivers"]]
    for lake in export.json["lakes"]:
        ring = [export.place(at) for at in lake["outline"]]
        level = lake["level"] + (rise if lake["on_river"] else 0.0)
        bodies.append(plan_flat("Lake", lake["name"], ring, level, lake["depth"]))
    if export.json["has_sea"]:
        bodies.append(plan_ocean(export))
    return bodies


def narrowest_point(bodies: list[Body]) -> tuple[float, str]:
    return min(((point.width, str(body)) for body in bodies if body.kind == "River" for point in body.points),
               default=(math.inf, ""))


def plan_zone(export: Export, bodies: list[Body], most_texels: int) -> Zone:
    points = [point for body in bodies for point in body.points]
    # A curve stays among its points and their handles.
    reached = [at for p in points for at in (p.at, p.at.plus(p.arrive, -1 / 3), p.at.plus(p.leave, 1 / 3))]
    if export.json["has_sea"]:
        corner = export.corner._replace(z=export.json["sea"]["level"])
        reached += [corner, corner.plus(export.size)]
    low, high = box_round(reached)
    border = 2 * ZONE_MARGIN + max(point.width for point in points)
    size = (high.x - low.x + border, high.y - low.y + border)
    texel = min(narrowest_point(bodies)[0] / TEXELS_ACROSS, export.scale.x)

    def texels_along(length: float) -> int:
        count = LEAST_TEXELS
        while count < most_texels and count * texel < length:
            count *= 2
        return count

    return Zone(low.plus(high.minus(low), 0.5)._replace(z=0.0), size, (texels_along(size[0]), texels_along(size[1])),
                high.z - low.z <= HALF_FLOAT_RELIEF)


def texel_warnings(zone: Zone, bodies: list[Body]) -> Iterator[str]:
    width, name = narrowest_point(bodies)
    least = TEXELS_ACROSS * zone.texel()
    if width < least:
        yield (f"{name} narrows to {width:.0f} cm, and water under {least:.0f} cm wide is drawn in dashes, since the "
               f"zone's texels are {zone.texel():.0f} cm. Raise --texels, bake wider rivers, or use water.glb")


# The landscape


class Ground:
    """The landscape nearest to where the export's belongs. Traces ask only its collision, so roofs do not count."""

    def __init__(self, export: Export, after_edits: bool) -> None:
        landscapes = actors_of("Landscape")
        if not landscapes:
            raise Failure("the level has no landscape, and a script cannot make one. "
                          "Import heightmap.png first, as README.md says")
        self.actor = min(landscapes, key=lambda actor: math.dist(from_engine(actor.get_actor_location()),
                                                                 export.corner))
        if after_edits:  # The water's brush otherwise reaches the collision only after the script ends.
            self.actor.force_layers_full_update()
        proxies = [proxy for proxy in actors_of("LandscapeStreamingProxy")
                   if proxy.get_editor_property("landscape_actor_ref") == self.actor]
        self.parts = [(*bounds_of(part), part) for actor in [self.actor, *proxies]
                      for part in actor.get_components_by_class(unreal.LandscapeHeightfieldCollisionComponent)]

    def height(self, x: float, y: float) -> float | None:
        near = [(low, high, part) for low, high, part in self.parts
                if low.x - SLACK <= x <= high.x + SLACK and low.y - SLACK <= y <= high.y + SLACK]
        # A ray along the rim of the landscape or of a hole can miss, so try just inside each quad round it.
        for nudge in (0.0, 0.1, SLACK):
            for dx, dy in dict.fromkeys((i * nudge, j * nudge) for i in (1, -1) for j in (1, -1)):
                for low, high, part in near:
                    hit = part.line_trace_component(unreal.Vector(x + dx, y + dy, high.z + 100.0),
                                                    unreal.Vector(x + dx, y + dy, low.z - 100.0), True, False, False)
                    if hit is not None:
                        return float(hit[0].z)
        return None


def scale_faults(export: Export, actor: Any) -> Iterator[str]:
    scale, wanted, turn = from_engine(actor.get_actor_scale3d()), export.scale, actor.get_actor_rotation()
    if math.radians(math.hypot(turn.roll, turn.pitch, turn.yaw)) * max(export.size) > SLACK:
        yield "it is rotated. Set its Rotation to 0"
    if min(scale) < 0:
        yield "it is mirrored by a negative Scale"
    if differs((export.size.x * abs(scale.x) / wanted.x, export.size.y * abs(scale.y) / wanted.y), export.size):
        yield f"its X and Y scale is wrong. Set them to {wanted.x:.6f} and {wanted.y:.6f}"
    if 256 * abs(abs(scale.z) - wanted.z) > SLACK:
        yield f"its Z scale is {scale.z:.6f}. Set it to {wanted.z:.6f}"


def location_faults(export: Export, actor: Any) -> Iterator[str]:
    shift = from_engine(actor.get_actor_location()).minus(export.corner)
    if not differs(shift, (0, 0, 0)):
        return
    advice = f"Set the actor's Location to {export.corner}"
    cell = export.scale.x
    if not differs(shift[:2], (0, 0)):
        yield f"it is {shift.z:+.1f} cm off in height. {advice}"
    elif all(min(abs(part), abs(abs(part) - cell / 2)) <= SLACK for part in shift[:2]):
        yield f"it is half a cell off. {advice}"
    elif math.hypot(*shift.plus(export.size, 0.5)[:2]) <= cell:
        yield f"its centre is where its corner belongs, since the import panel's Location is the centre. {advice}"
    else:
        offset = shift.plus(export.offset)
        yield f"it is off by {shift}. {advice}, or pass --offset {offset.x:.1f} {offset.y:.1f} if you moved it"


def size_faults(export: Export, ground: Ground) -> Iterator[str]:
    advice = "In a World Partition level, load all of it"
    if not ground.parts:
        yield f"it has no collision to measure. {advice}"
        return
    reach = box_round([high for _, high, _ in ground.parts])[1].minus(export.corner)
    if max(abs(reach.x - export.size.x), abs(reach.y - export.size.y)) > export.scale.x:
        yield (f"it spans {reach.x:.0f} by {reach.y:.0f} cm, not {export.size.x:.0f} by {export.size.y:.0f}. {advice}. "
               "Otherwise import it again with README.md's sections and components")


def cause_of_heights(export: Export, ground: Ground, errors: list[float]) -> str:
    """`errors` has the measured height less the right one, for each probe that met ground."""
    corner, size = export.corner, export.size
    turns: dict[str, Callable[[float, float], tuple[float, float]]] = {
        "mirrored north to south. Import it again with Flip Y Axis off": lambda x, y: (x, size.y - y),
        "mirrored east to west. Import heightmap.png as it was written": lambda x, y: (size.x - x, y),
        "turned half round. Import heightmap.png as it was written": lambda x, y: (size.x - x, size.y - y),
    }
    for cause, turn in turns.items():
        fits = []
        for probe in export.probes:
            x, y = turn(probe.x - corner.x, probe.y - corner.y)
            height = ground.height(corner.x + x, corner.y + y)
            if height is not None:
                fits.append(abs(height - probe.z) <= export.height_slack)
        if all(fits) and 2 * len(fits) > len(export.probes):
            return f"It is {cause}"
    if len(errors) < len(export.probes):
        return "Ground is missing: a hole is misplaced, or part of a World Partition level is not loaded"
    if max(errors) - min(errors) <= export.height_slack:
        return "All are off alike, as when an edit layer adds a height"
    carving = [body.get_actor_label() for body in actors_of("WaterBody") if carves(body)]
    if carving:
        return f"These water bodies are set to carve it: {carving}"
    return "It may be base.png without difference.png, an older export's heightmap, or sculpted since"


def height_faults(export: Export, ground: Ground) -> Iterator[str]:
    measured = [(ground.height(probe.x, probe.y), probe) for probe in export.probes]
    wrong = [(height, probe) for height, probe in measured
             if height is None or abs(height - probe.z) > export.height_slack]
    if wrong:
        height, probe = wrong[0]
        errors = [z - at.z for z, at in measured if z is not None]
        found = "no ground" if height is None else f"{height:.2f}"
        yield (f"{len(wrong)} of {len(measured)} heights are wrong: for {probe} it has {found}. "
               f"{cause_of_heights(export, ground, errors)}")


def ground_faults(export: Export, ground: Ground) -> list[str]:
    """Each stage would only repeat the faults of the one before."""
    faults = ([*scale_faults(export, ground.actor), *location_faults(export, ground.actor)]
              or list(size_faults(export, ground)) or list(height_faults(export, ground)))
    return [f"landscape {ground.actor.get_actor_label()!r}: {fault}" for fault in faults]


def soundings(ground: Ground, bodies: list[Body]) -> list[float | None]:
    """The ground under the water's own points, which is where a brush would cut."""
    places = [point.at for body in bodies for point in body.points]
    return [ground.height(at.x, at.y) for at in places[::1 + len(places) // MOST_SOUNDINGS]]


# The actors that the script has made


class Mark(NamedTuple):
    """An actor's tag. It holds the actor's own name because a user's duplicate inherits the tags."""

    export: str
    source: str
    key: str
    actor: str


def mark_of(actor: Any) -> Mark | None:
    for tag in actor.get_editor_property("tags"):
        prefix, *fields = str(tag).lower().split("/")
        if prefix == "headwater" and len(fields) == len(Mark._fields) and fields[-1] == actor.get_name().lower():
            return Mark(*fields)
    return None


class Level:
    """Hands out this export's actors. They are kept between runs, and so are a user's materials and references."""

    def __init__(self, folder: Path, name: str | None) -> None:
        self.name = re.sub(r"\W", "_", name or folder.name).lower()[:60]
        self.source = digest(bytes(folder))
        self.unclaimed: dict[str, Any] = {}
        self.claimed: set[str] = set()
        for actor in actors_of("Actor"):
            mark = mark_of(actor)
            if mark is not None and mark.export == self.name:
                if mark.source != self.source and not name:
                    raise Failure(f"the level holds an export called {self.name} from another folder. Pass "
                                  f"--name {self.name} to replace it, or another --name to keep both")
                self.unclaimed[mark.key] = actor

    def claim(self, kind: str, name: str) -> tuple[str, Any]:
        """A key that no other actor of this run has, and the earlier run's actor for it, if any."""
        key = digest(ascii((kind, name)).encode())
        while key in self.claimed:
            key = digest(key.encode())
        self.claimed.add(key)
        return key, self.unclaimed.pop(key, None)

    def place(self, kind: str, name: str, location: Vec, adopt: Any = None) -> Any:
        key, actor = self.claim(kind, name)
        if actor is None:
            actor = adopt or actor_system().spawn_actor_from_class(getattr(unreal, kind), to_engine(location))
            if actor is None:
                raise Failure(f"the editor would not make a {kind} for {name!r}")
            actor.set_actor_label(re.sub(r"[^\w\- ]", "_", name)[:100] or kind)
            actor.set_folder_path(f"Headwater/{self.name}")
        actor.modify()
        tags = [tag for tag in actor.get_editor_property("tags") if not str(tag).lower().startswith("headwater/")]
        mark = Mark(self.name, self.source, key, actor.get_name())
        actor.set_editor_property("tags", [*tags, unreal.Name("/".join(("headwater", *mark)))])
        transform = unreal.Transform(to_engine(location), unreal.Rotator(), unreal.Vector(1.0, 1.0, 1.0))
        actor.set_actor_transform(transform, False, False)
        return actor


# Water


def materials_of(kind: str) -> dict[str, str]:
    paths = {
        "water_material": f"WaterSurface/Water_Material_{kind}",
        "water_static_mesh_material": f"WaterSurface/LODs/Water_Material_{kind}_LOD",
        "water_hlod_material": "HLOD/HLODWater",
        "water_info_material": "WaterInfo/DrawWaterInfo",
        "underwater_post_process_material": "PostProcessing/M_UnderWater_PostProcess_Volume",
    }
    if kind == "River":
        for other in ("Lake", "Ocean"):
            paths[f"{other.lower()}_transition_material"] = (
                f"WaterSurface/Transitions/Water_Material_River_To_{other}_Transition")
    return {slot: f"/Water/Materials/{path}" for slot, path in paths.items()}


def set_curve_setting(part: Any, name: str, value: Any) -> None:
    settings = part.get_editor_property("curve_settings")
    settings.set_editor_property(name, value)
    part.set_editor_property("curve_settings", settings)


def carves(actor: Any) -> bool:
    part = actor.get_water_body_component()
    return bool(part.get_editor_property("affects_landscape")
                or part.get_editor_property("curve_settings").get_editor_property("use_curve_channel"))


def disarm() -> None:
    """Takes in the bodies of other exports too, since a new body can switch any earlier one back on."""
    for actor in actors_of("WaterBody"):
        if mark_of(actor) is not None and carves(actor):
            set_curve_setting(actor.get_water_body_component(), "use_curve_channel", False)
            actor.get_water_body_component().set_editor_property("affects_landscape", False)


def zone_settings(zone: Zone) -> dict[str, Any]:
    return {"zone_extent": unreal.Vector2D(*zone.size), "render_target_resolution": unreal.IntPoint(*zone.texels),
            "half_precision_texture": zone.half_floats}


def shape_body(actor: Any, body: Body, zone: Zone) -> None:
    part, spline, world = actor.get_water_body_component(), actor.get_water_spline(), unreal.SplineCoordinateSpace.WORLD
    for slot, path in materials_of(body.kind).items():
        if part.get_editor_property(slot) is None:
            part.set_editor_property(slot, unreal.load_asset(path))
    # Even with the channel off, this is how far down a lake's collision and the bounds reach.
    set_curve_setting(part, "channel_depth", body.depth)
    if body.kind == "Ocean":
        part.set_editor_property("ocean_extents", unreal.Vector2D(*zone.size))
        part.set_editor_property("collision_extents", unreal.Vector(zone.size[0] / 2, zone.size[1] / 2, body.depth / 2))
    spline.modify()
    spline.set_spline_points([to_engine(point.at) for point in body.points], world, False)
    spline.set_closed_loop(body.kind != "River", False)
    for index, point in enumerate(body.points):
        spline.set_tangents_at_spline_point(index, to_engine(point.arrive), to_engine(point.leave), world, False)
    spline.update_spline()
    if body.kind == "River":
        for index, point in enumerate(body.points):
            part.set_river_width_at_spline_input_key(float(index), point.width)
            part.set_river_depth_at_spline_input_key(float(index), point.depth)
            part.set_water_velocity_at_spline_input_key(float(index), point.velocity)
    spline.k2_synchronize_and_broadcast_data_change()


def build_water(level: Level, bodies: list[Body], zone: Zone) -> tuple[list[Any], Any]:
    """Returns the bodies' actors and the zone's."""
    earlier_zones = actors_of("WaterZone")
    try:
        actors = [level.place(f"WaterBody{body.kind}", body.name, body.location) for body in bodies]
        # The first body in a level makes a zone by itself.
        made = next((actor for actor in actors_of("WaterZone") if actor not in earlier_zones), None)
        zone_actor = level.place("WaterZone", "water zone", zone.centre, adopt=made)
        for name, value in zone_settings(zone).items():
            zone_actor.set_editor_property(name, value)
        has_rivals = len(actors_of("WaterZone")) > 1
        for actor, body in zip(actors, bodies):
            if has_rivals:
                actor.get_water_body_component().set_water_zone_override(zone_actor)
            shape_body(actor, body, zone)
        return actors, zone_actor
    finally:
        disarm()


def point_faults(actor: Any, body: Body) -> Iterator[str]:
    part, spline, world = actor.get_water_body_component(), actor.get_water_spline(), unreal.SplineCoordinateSpace.WORLD
    if spline.get_number_of_spline_points() != len(body.points):
        yield f"it has {spline.get_number_of_spline_points()} points, not {len(body.points)}"
        return
    for index, point in enumerate(body.points):
        vectors = [("location", spline.get_location_at_spline_point, point.at),
                   ("arriving tangent", spline.get_arrive_tangent_at_spline_point, point.arrive),
                   ("leaving tangent", spline.get_leave_tangent_at_spline_point, point.leave)]
        for name, read, vector in vectors:
            if differs(from_engine(read(index, world)), vector):
                yield f"the {name} of point {index} is {from_engine(read(index, world))}, not {vector}"
        if body.kind == "River":
            numbers = [("width", part.get_river_width_at_spline_input_key(float(index)), point.width),
                       ("depth", part.get_river_depth_at_spline_input_key(float(index)), point.depth),
                       ("velocity", part.get_water_velocity_at_spline_input_key(float(index)), point.velocity),
                       # The engine's meshes read the width from here, once it has taken in the edits.
                       ("built width", spline.get_scale_at_spline_point(index).x, point.width)]
            for name, found, number in numbers:
                if differs([found], [number]):
                    yield f"the {name} of point {index} is {found:.1f}, not {number:.1f}"


def body_faults(actor: Any, body: Body) -> Iterator[str]:
    part = actor.get_water_body_component()
    if carves(actor):
        yield "it is still set to carve the landscape"
    if differs(from_engine(actor.get_actor_location()), body.location):
        yield f"its actor is not at {body.location}"
    if differs([part.get_editor_property("curve_settings").get_editor_property("channel_depth")], [body.depth]):
        yield f"its Channel Depth is not {body.depth:.1f}"
    for slot, path in materials_of(body.kind).items():
        if part.get_editor_property(slot) is None:
            yield f"it has no {slot}, since {path} did not load. Assign one, and run this again"
    yield from point_faults(actor, body)


def zone_faults(actor: Any, zone: Zone) -> Iterator[str]:
    size, texels = actor.get_editor_property("zone_extent"), actor.get_editor_property("render_target_resolution")
    if differs((*from_engine(actor.get_actor_location()), size.x, size.y), (*zone.centre, *zone.size)):
        yield f"the water zone is not {zone.size[0]:.0f} by {zone.size[1]:.0f} cm round {zone.centre}"
    if (texels.x, texels.y) != zone.texels:
        yield f"the water zone has {texels.x} by {texels.y} texels, not {zone.texels[0]} by {zone.texels[1]}"


# Curtains, spray, culverts and blockers


def meshes_in(directory: str) -> dict[str, Any]:
    system = unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)
    assets = map(unreal.load_asset, system.list_assets(directory) if system.does_directory_exist(directory) else [])
    return {asset.get_name(): asset for asset in assets if isinstance(asset, unreal.StaticMesh)}


def import_meshes(file: Path, directory: str, names: list[str]) -> dict[str, Any]:
    # New content goes to a new directory, since importing over assets can keep parts of the old ones.
    directory = f"{directory}/{digest(file.read_bytes())}"
    if len(meshes_in(directory)) < len(names):
        task = unreal.AssetImportTask()
        for name, value in (("filename", str(file)), ("destination_path", directory), ("automated", True),
                            ("replace_existing", True)):
            task.set_editor_property(name, value)
        unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
        task.get_objects()  # Waits for the import.
    meshes = meshes_in(directory)
    if len(names) == len(meshes) == 1:  # A lone mesh is named after the file.
        return dict(zip(names, meshes.values()))
    missing = [name for name in names if name not in meshes]
    if missing:
        raise Failure(f"importing {file.name} gave no mesh {missing[0]} in {directory}. Enable the Interchange "
                      "plugins, turn Combine Static Meshes off in their glTF pipeline, and delete that directory")
    return meshes


def collision_profile(name: str) -> str:
    return {"culvert": "BlockAll", "blocker": "InvisibleWall"}.get(name.split("_")[0], "NoCollision")


def prepare_mesh(mesh: Any) -> None:
    # The importer's convex hull would plug a culvert's arch.
    mesh.get_editor_property("body_setup").set_editor_property(
        "collision_trace_flag", unreal.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE)
    # Nanite draws nothing translucent, and collides with a coarser copy.
    nanite = mesh.get_editor_property("nanite_settings")
    if nanite.get_editor_property("enabled"):
        nanite.set_editor_property("enabled", False)
        unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem).set_nanite_settings(mesh, nanite, True)


def build_meshes(level: Level, export: Export) -> list[Any]:
    entries, meshes, actors = export.json["meshes"], {}, []
    for file in sorted({entry["file"] for entry in entries}):
        names = [entry["name"] for entry in entries if entry["file"] == file]
        meshes[file] = import_meshes(export.folder / file, f"/Game/Headwater/{level.name}", names)
    for entry in entries:
        name, mesh = entry["name"], meshes[entry["file"]][entry["name"]]
        prepare_mesh(mesh)
        actor = level.place("StaticMeshActor", name, export.offset)
        part = actor.get_editor_property("static_mesh_component")
        part.set_static_mesh(mesh)
        part.set_collision_profile_name(collision_profile(name))
        part.set_visibility(not name.startswith("blocker"))
        actors.append(actor)
    return actors


def mesh_faults(actor: Any, entry: Json, export: Export) -> Iterator[str]:
    part, name = actor.get_editor_property("static_mesh_component"), entry["name"]
    (low, high), wanted = bounds_of(part), (export.place(entry["low"]), export.place(entry["high"]))
    if differs((*low, *high), (*wanted[0], *wanted[1])):
        yield (f"mesh {name} spans {low} to {high}, not {wanted[0]} to {wanted[1]}. Clear any offset, rotation or "
               "scale in the glTF import pipeline, delete the imported assets, and run this again")
    if str(part.get_collision_profile_name()) != collision_profile(name):
        yield f"mesh {name} does not have the collision preset {collision_profile(name)}"
    if part.is_visible() == name.startswith("blocker"):
        yield f"mesh {name} is {'visible' if part.is_visible() else 'invisible'}"


# The run


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(f"{message}. See --help")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(prog="headwater_import.py", description="Puts this export's water and meshes on its landscape.")
    parser.add_argument("--apply", action="store_true", help="change the level; otherwise only say what would change")
    parser.add_argument("--rise", type=float, default=0.0, metavar="METRES", help="lift the rivers and lakes")
    parser.add_argument("--offset", type=float, nargs=2, default=[0.0, 0.0], metavar=("X", "Y"),
                        help="how far you moved the landscape, in centimetres")
    parser.add_argument("--name", help="tells this export from others in the level (default: its folder's name)")
    parser.add_argument("--texels", type=int, default=4096, choices=[LEAST_TEXELS << i for i in range(6)],
                        help="the most along a side of the water zone (default: %(default)s)")
    options = parser.parse_args(arguments)
    if not all(map(math.isfinite, [options.rise, *options.offset])):
        parser.error("--rise and --offset take finite numbers")
    return options


def check_engine(needs_water: bool) -> None:
    version = unreal.SystemLibrary.get_engine_version()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < (5, 6):
        raise Failure(f"this is Unreal {version}, and a script can set a river's width only in 5.6 or later. "
                      "Import water.glb and details.glb by hand instead")
    if needs_water and not hasattr(unreal, "WaterBodyRiver"):
        raise Failure("the Water plugin is off. Enable it under Edit > Plugins, and restart the editor")


def describe(level: Level, export: Export, bodies: list[Body], zone: Zone | None) -> None:
    def verb(kind: str, name: str) -> str:
        return "would make" if level.claim(kind, name)[1] is None else "would update"

    for body in bodies:
        say(f"{verb('WaterBody' + body.kind, body.name)} {body}: {len(body.points)} points, actor at {body.location}")
    if zone is not None:
        say(f"{verb('WaterZone', 'water zone')} a water zone of {zone.size[0]:.0f} by {zone.size[1]:.0f} cm, "
            f"with texels of {zone.texel():.0f} cm")
    for entry in export.json["meshes"]:
        say(f"{verb('StaticMeshActor', entry['name'])} mesh {entry['name']}")
    for actor in level.unclaimed.values():
        say(f"would remove {actor.get_actor_label()!r}, which the export no longer has")


def build(level: Level, export: Export, bodies: list[Body], zone: Zone | None) -> list[str]:
    """Changes the level, and returns what reads back wrong."""
    body_actors, zone_actor = build_water(level, bodies, zone) if zone is not None else ([], None)
    mesh_actors = build_meshes(level, export)
    for actor in level.unclaimed.values():
        say(f"removing {actor.get_actor_label()!r}, which the export no longer has")
        actor_system().destroy_actor(actor)
    problems = list(zone_faults(zone_actor, zone)) if zone is not None else []
    for actor, body in zip(body_actors, bodies):
        problems += [f"{body}: {fault}" for fault in body_faults(actor, body)]
    for actor, entry in zip(mesh_actors, export.json["meshes"]):
        problems += mesh_faults(actor, entry, export)
    return problems


def run(folder: Path, options: argparse.Namespace, warnings: list[str]) -> str:
    """Returns the outcome, and adds to `warnings` even if it then fails."""
    export = Export(folder, Vec(options.offset[0], options.offset[1], 0.0))
    bodies = plan_bodies(export, 100 * options.rise)
    check_engine(needs_water=bool(bodies))
    level = Level(folder, options.name)
    if options.apply:
        disarm()  # Bodies that were switched on since the last run would fail the check that follows.
    ground = Ground(export, after_edits=options.apply)
    require_none(ground_faults(export, ground))
    say(f"the landscape is in place, and has the right height at all {len(export.probes)} probes")
    zone = plan_zone(export, bodies, options.texels) if bodies else None
    if zone is not None:
        warnings += texel_warnings(zone, bodies)
    if not options.apply:
        describe(level, export, bodies, zone)
        return "DRY RUN. Nothing was changed. Add --apply to do this"

    before = soundings(ground, bodies)
    harmless = [actor for actor in actors_of("WaterBody") if mark_of(actor) is None and not carves(actor)]
    problems = build(level, export, bodies, zone)
    warnings += [f"the engine switched carving back on for your {actor.get_actor_label()!r}. Switch it off again"
                 for actor in harmless if carves(actor)]
    ground = Ground(export, after_edits=True)
    moved = sum(abs(a - b) > SLACK for a, b in zip(before, soundings(ground, bodies))
                if a is not None and b is not None)
    if moved:
        problems.insert(0, f"the ground moved under {moved} of the water's points. Hide the Water edit layer")
    require_none(ground_faults(export, ground) + problems)
    return (f"DONE. Water bodies: {len(bodies)}, meshes: {len(export.json['meshes'])}. All read back right, and the "
            "ground has not moved. Save with File > Save All")


def require_none(problems: list[str]) -> None:
    if problems:
        more = len(problems) - MOST_PROBLEMS_SHOWN
        raise Failure("\n".join(problems[:MOST_PROBLEMS_SHOWN] + [f"and {more} more"] * (more > 0)))


def main(arguments: list[str]) -> None:
    """The last line in the log is always the outcome."""
    warnings: list[str] = []
    outcome, errors = "FAILED. See the errors above", ""
    try:
        outcome = run(Path(__file__).resolve().parent, parse(arguments), warnings)
    except SystemExit:  # After --help. The editor is to keep running.
        return
    except Failure as failure:
        errors = str(failure)
    except Exception:
        errors = traceback.format_exc()
    for warning in warnings:
        unreal.log_warning(f"Headwater: {warning}")
    for line in errors.splitlines():
        unreal.log_error(f"Headwater: {line}")
    log = unreal.log_error if errors else unreal.log_warning if warnings else unreal.log
    log(f"===== HEADWATER {outcome}. Warnings: {len(warnings)} =====")


if __name__ == "__main__":
    main(sys.argv[1:])
