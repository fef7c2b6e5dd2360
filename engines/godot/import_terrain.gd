@tool
extends EditorScript
## Loads this folder's ground into a Terrain3D node of the open scene. Run it with File > Run.
##
## Terrain3D's classes are not named as types, so that this file parses without the plugin.

## The metadata that marks the node as this script's. It holds the export's folder.
const MARK := "headwater_folder"
## The bit of a control map that makes a vertex a hole.
const HOLE := 4
## Terrain3DRegion.TYPE_HEIGHT.
const HEIGHT_MAP := 0
## Metres by which the ground may miss a probe.
const SLACK := 0.002

var _folder: String


func _run() -> void:
	_folder = get_script().resource_path.get_base_dir()
	var fault := _import()
	if not fault.is_empty():
		push_error("Headwater: " + fault)


## Returns what went wrong, or "".
func _import() -> String:
	if not ClassDB.class_exists("Terrain3D"):
		return "install and enable the Terrain3D plugin, restart the editor, and run this again."
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		return "open the 3D scene that is to hold the terrain, and run this again."
	var manifest = JSON.parse_string(FileAccess.get_file_as_string(_folder.path_join("headwater.json")))
	if not manifest is Dictionary or manifest.get("engine") != "godot" or manifest.get("version") != 1:
		return "headwater.json is missing or not for this script. Export again with --to godot."

	var layout: Dictionary = manifest["terrain"]
	var size := Vector2i(int(layout["columns"]), int(layout["rows"]))
	var heights := _load_picture(layout["file"], size, Image.FORMAT_RF)
	var holes := _load_picture(layout["holes"], size, Image.FORMAT_L8)
	if heights == null or holes == null:
		return "%s and %s must be pictures of %s. Copy them again." % [layout["file"], layout["holes"], size]

	var spacing: float = layout["vertex_spacing"]
	var side := int(layout["region_size"])
	var first := Vector2i(
		roundi(layout["position"]["x"] / (spacing * side)), roundi(layout["position"]["z"] / (spacing * side))
	)
	var terrain = _terrain_in(scene)
	terrain.vertex_spacing = spacing
	if not is_equal_approx(terrain.vertex_spacing, spacing):
		return "Terrain3D does not take a vertex spacing of %s m. Bake with another cell size." % spacing
	terrain.data.change_region_size(side)

	var present: Array = terrain.data.get_region_locations().duplicate()
	for row in range(0, size.y, side):
		for column in range(0, size.x, side):
			var part := Rect2i(column, row, side, side)
			var location := first + part.position / side
			var region = (
				terrain.data.get_region(location)
				if location in present
				else terrain.data.add_region_blank(location, false)
			)
			if region == null:
				return "Terrain3D has no room for a region at %s." % location
			_fill(region, heights, holes, part)
	terrain.data.update_maps()
	EditorInterface.mark_scene_as_unsaved()
	return _measure(terrain, manifest["probes"])


## Reads the file itself, which import settings cannot change. Null if it is missing or of another size.
func _load_picture(file: String, size: Vector2i, format: Image.Format) -> Image:
	var picture := Image.load_from_file(ProjectSettings.globalize_path(_folder.path_join(file)))
	if picture == null or picture.get_size() != size:
		return null
	picture.convert(format)
	return picture


## The node of an earlier run, or else a new one. Any other terrain is left alone.
func _terrain_in(scene: Node) -> Node:
	for node in scene.find_children("*", "Terrain3D"):
		if node.get_meta(MARK, "") == _folder:
			return node
	var directory := _folder.path_join("terrain_data")
	DirAccess.make_dir_recursive_absolute(directory)
	var terrain = ClassDB.instantiate("Terrain3D")
	terrain.name = "HeadwaterTerrain"
	terrain.set_meta(MARK, _folder)
	scene.add_child(terrain, true)
	terrain.owner = scene
	terrain.data_directory = directory
	# No plain round the map: it would lie at height 0, through any sea.
	terrain.material.world_background = 0
	return terrain


func _fill(region, heights: Image, holes: Image, part: Rect2i) -> void:
	# What the region has beyond the map's edge becomes a hole too.
	var cut := Image.create_empty(part.size.x, part.size.y, false, Image.FORMAT_L8)
	cut.fill(Color.WHITE)
	cut.blit_rect(holes, part, Vector2i.ZERO)
	var shades := cut.get_data()
	# As plain integers: that is quick, and keeps the bits of painted textures.
	var control: PackedInt32Array = region.get_control_map().get_data().to_int32_array()
	for i in shades.size():
		control[i] = (control[i] & ~HOLE) | (shades[i] & HOLE)
	region.set_control_map(
		Image.create_from_data(part.size.x, part.size.y, false, Image.FORMAT_RF, control.to_byte_array())
	)
	region.set_height_map(heights.get_region(part))
	region.set_modified(true)


func _measure(terrain, probes: Array) -> String:
	# Terrain3D rounds a position down to a vertex, so aim at the middle of the cell.
	var inside: Vector3 = Vector3(0.5, 0.0, 0.5) * terrain.vertex_spacing
	var worst := 0.0
	for probe in probes:
		var at := Vector3(probe["x"], probe["y"], probe["z"])
		var height: float = terrain.data.get_pixel(HEIGHT_MAP, at + inside).r
		if terrain.data.get_control_hole(at + inside) or is_nan(height):
			return "there is no ground at the probe %s. Are all files from one export?" % at
		if absf(height - at.y) > SLACK:
			return "the ground is at %.3f m at the probe %s. Are all files from one export?" % [height, at]
		worst = maxf(worst, absf(height - at.y))
	print("Headwater: the ground is within %.3f m of all %d probes. Save the scene to keep it." % [worst, probes.size()])
	return ""
