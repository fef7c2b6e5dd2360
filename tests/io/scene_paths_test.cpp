#include <gmock/gmock.h>

#include "headwater/terraform.hpp"
#include "io/sketch_file.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater::test {
namespace {

/// The group is turned a quarter about y, so that its x is the scene's -z, and moved 100 m along x.
const std::string two_paths = R"scene([gd_scene load_steps=4 format=3 uid="uid://b"]
; a comment with a stray " and [

[sub_resource type="GDScript" id="GDScript_a"]
script/source = "extends Node
[node name=\"not one\" type=\"Path3D\"]
"

[sub_resource type="Curve3D" id="Curve3D_a"]
_data = {
"points": PackedVector3Array(0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 1e+01, 4, 0),
"tilts": PackedFloat32Array(0, 0)
}
point_count = 2

[sub_resource type="Curve3D" id="Curve3D_b"]
_data = {
"points": PackedVector3Array(0, 0, 0, 0, 0, -40, 0, 0, 0, 0, 0, -40, 0, 0, 0, 60, 0, 0),
"tilts": PackedFloat32Array(0, 0)
}

[node name="Level" type="Node3D"]
metadata/headwater_origin = PackedFloat64Array(500000.25, 4000000)

[node name="Group 1" type="Node3D" parent="."]
transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 100, 2, 0)

[node name="Mill race" type="Path3D" parent="Group 1" groups=["a b", "c"]]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 7, 0, 0)
curve = SubResource("Curve3D_a")
metadata/widths = PackedFloat32Array(4, 8)

[node name="Bend" type="Path3D" parent="."]
curve = SubResource("Curve3D_b")
)scene";

TEST(GodotScene, APathIsPlacedByItsParentsAndTheOrigin) {
    Scratch folder;
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : two_paths) {
        windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    for (const std::string& text : {two_paths, windows}) {
        const DrawnLine line = read_sketch({.file = folder.write("a.TSCN", text), .feature = "mill RACE"});
        EXPECT_EQ(line.points.front(), (Vec2{500100.25, 4000007}));
        EXPECT_EQ(line.points.back(), (Vec2{500100.25, 4000017}));
    }
    const Spline spline = read_spline({.file = folder / "a.TSCN", .feature = "Mill race"}, {});
    EXPECT_EQ(spline.points.front().z, 7);
    EXPECT_EQ(spline.points.back().z, 6);
    EXPECT_EQ(spline.points.back().width, 8);
}

TEST(GodotScene, HandlesBendTheLine) {
    Scratch folder;
    const DrawnLine line = read_sketch({.file = folder.write("a.tscn", two_paths), .feature = "Bend"});
    // A Bézier curve with both handles 40 m north peaks at three quarters of that.
    EXPECT_NEAR(std::ranges::max(line.points, {}, &Vec2::y).y - 4000000, 30, 0.02);
}

TEST(GodotScene, ACurveMayStandAloneAndBeGodot3s) {
    Scratch folder;
    const DrawnLine line = read_sketch({.file = folder.write("a.tres", R"([gd_resource type="Curve3D" format=2]
[resource]
_data = {
"points": PoolVector3Array( 0, 0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 4, 5, -6 ),
"tilts": PoolRealArray( 0, 0 )
})")});
    EXPECT_EQ(line.points.front(), (Vec2{1, -3}));
    EXPECT_EQ(line.points.back(), (Vec2{4, 6}));
}

TEST(GodotScene, RefusalsNameTheCause) {
    Scratch folder;
    const auto refuses = [&](const std::string& text, std::initializer_list<std::string_view> parts) {
        expect_refusal([&] { return read_sketch({.file = folder.write("a.tscn", text)}); }, parts);
    };
    const auto changed = [](const std::string& from, const std::string& to) {
        return std::string(two_paths).replace(two_paths.find(from), from.size(), to);
    };
    refuses(two_paths, {"a.tscn", "Mill race", "Bend", "sketch_feature"});
    refuses(two_paths.substr(0, two_paths.find("1e+01")), {"line 10", "never closed"});
    refuses(changed("1e+01, 4, 0", "10, 4"), {"line 9", "groups of 9"});
    refuses(changed("1e+01", "inf"), {"line 9", "usable numbers"});
    refuses("[gd_scene format=3]\n[node name=\"A\" type=\"Node3D\"]\n", {"no Path3D"});
    refuses("[node name=\"A\" type=\"Path3D\"]\ncurve = ExtResource(\"1\")\n", {"'A'", "Make Unique"});
}

} // namespace
} // namespace headwater::test
