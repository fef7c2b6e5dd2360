// Builds a Headwater export in the open scene: Tools > Headwater > Import. README.md has the steps.
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Headwater
{
    public sealed class HeadwaterImport
    {
        // Ends the name of all that this script owns. A marker component would go missing in a player's build.
        const string Mark = " [Headwater]";
        // Unity keeps fewer steps of height than a RAW file has.
        const float HeightSteps = 32766;
        // Metres that float arithmetic may cost, kilometres from the origin.
        const float Slack = 0.01f;

#pragma warning disable 649 // JsonUtility fills these in.
        [Serializable] class Tile { public string file, holes; public Vector3 position; }
        [Serializable] class Ground { public int resolution; public Vector3 size; public Tile[] tiles; }
        [Serializable] class Point { public Vector3 at, tangent; public float width, depth, velocity; }
        [Serializable] class Reach { public string name; public Point[] points; }
        [Serializable] class Node { public string file, name; public Vector3 low, high; }
        [Serializable] class Flow { public string file; public float scale; public Vector3 low, high; }

        [Serializable]
        class Manifest
        {
            public string format, engine;
            public int version;
            public Ground terrain;
            public Vector3[] probes;
            public Reach[] rivers;
            public Node[] meshes;
            public Flow flow;
        }
#pragma warning restore 649

        readonly string folder;
        readonly Manifest manifest;
        readonly List<string> faults = new List<string>();
        // What the last run made. Whatever this run does not claim is removed at its end.
        readonly Dictionary<string, GameObject> unclaimed = new Dictionary<string, GameObject>();
        Transform root;

        [MenuItem("Tools/Headwater/Import")]
        public static void Import()
        {
            try
            {
                new HeadwaterImport(ChooseManifest()).Run();
            }
            catch (Exception error) when (error is IOException || error is InvalidDataException)
            {
                Debug.LogError("Headwater: " + error.Message);
            }
        }

        static string FolderOf(string path) => path.Substring(0, path.LastIndexOf('/'));

        static string ChooseManifest()
        {
            var all = AssetDatabase.FindAssets("headwater t:TextAsset")
                .Select(guid => AssetDatabase.GUIDToAssetPath(guid))
                .Where(path => Path.GetFileName(path) == "headwater.json").Distinct().ToList();
            if (all.Count == 0)
                throw new InvalidDataException("there is no headwater.json. Copy the whole export into Assets.");
            if (all.Count == 1)
                return all[0];
            string selected = AssetDatabase.GetAssetPath(Selection.activeObject);
            if (!all.Contains(selected))
                throw new InvalidDataException("the project has several exports. Select one's headwater.json first.");
            return selected;
        }

        HeadwaterImport(string path)
        {
            folder = FolderOf(path);
            try
            {
                manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(path));
            }
            catch (ArgumentException error)
            {
                throw new InvalidDataException($"{path} is damaged ({error.Message}). Export again.");
            }
            if (manifest?.format != "headwater-export" || manifest.version != 1 || manifest.engine != "unity")
                throw new InvalidDataException($"{path} is not for this script. Export again with --to unity.");
        }

        void Run()
        {
            if (EditorApplication.isPlaying)
                throw new InvalidDataException("leave Play mode first, or the import would be lost with it.");
            CheckTiles();
            if (!AssetDatabase.IsValidFolder(PathOf("Generated")))
                AssetDatabase.CreateFolder(folder, "Generated");
            FindEarlierRun();

            var terrains = manifest.terrain.tiles.Select(BuildTile).ToList();
            Terrain.SetConnectivityDirty();
            float worst = Measure(terrains);
            ImportMaps();
            BuildWater();
            BuildRivers();

            RemoveUnclaimed();
            AssetDatabase.SaveAssets();
            EditorSceneManager.MarkSceneDirty(root.gameObject.scene);
            foreach (string fault in faults)
                Debug.LogError("Headwater: " + fault, root);
            if (faults.Count == 0)
                Debug.Log($"Headwater: imported {folder}. The ground is within {worst:0.000} m of all " +
                          $"{manifest.probes.Length} probes, and {manifest.meshes.Length} meshes are in place.", root);
        }

        string PathOf(string file) => folder + "/" + file;

        // The scene

        static bool IsOurs(Transform item) => item.name.EndsWith(Mark, StringComparison.Ordinal);

        void FindEarlierRun()
        {
            string name = folder + Mark;
            root = SceneManager.GetActiveScene().GetRootGameObjects()
                .SelectMany(top => top.GetComponentsInChildren<Transform>(true))
                .FirstOrDefault(item => item.name == name);
            if (root == null)
                root = new GameObject(name).transform;
            foreach (Transform child in root)
                if (IsOurs(child))
                    unclaimed[child.name] = child.gameObject;
        }

        // Objects are used again, so that references to them and components added to them last.
        GameObject Claim(string name, Vector3 position, Func<GameObject> make)
        {
            name += Mark;
            if (!unclaimed.TryGetValue(name, out GameObject item))
                item = make();
            unclaimed.Remove(name);
            item.name = name;
            item.transform.SetParent(root, false);
            item.transform.localPosition = position;
            item.transform.localRotation = Quaternion.identity;
            item.transform.localScale = Vector3.one;
            return item;
        }

        void RemoveUnclaimed()
        {
            foreach (GameObject item in unclaimed.Values)
            {
                foreach (Transform child in item.transform.Cast<Transform>().ToList())
                    child.SetParent(root, true);
                Object.DestroyImmediate(item);
            }
        }

        static Component Ensure(GameObject item, Type type) =>
            item.TryGetComponent(type, out Component found) ? found : item.AddComponent(type);

        static T Ensure<T>(GameObject item) where T : Component => (T)Ensure(item, typeof(T));

        T Generated<T>(string file, Func<T> make) where T : Object
        {
            string path = PathOf("Generated/" + file);
            var asset = AssetDatabase.LoadAssetAtPath<T>(path);
            if (asset == null)
            {
                asset = make();
                AssetDatabase.CreateAsset(asset, path);
            }
            EditorUtility.SetDirty(asset);
            return asset;
        }

        // The terrain

        // Before anything changes, so that an incomplete copy does not leave half an import.
        void CheckTiles()
        {
            long bytes = 2L * manifest.terrain.resolution * manifest.terrain.resolution;
            foreach (Tile tile in manifest.terrain.tiles)
            {
                foreach (string file in new[] { tile.file, tile.holes })
                    if (!File.Exists(PathOf(file)))
                        throw new InvalidDataException($"{PathOf(file)} is missing. Copy the whole export.");
                if (new FileInfo(PathOf(tile.file)).Length != bytes)
                    throw new InvalidDataException($"{PathOf(tile.file)} should have {bytes} bytes. Copy it again.");
            }
        }

        Terrain BuildTile(Tile tile)
        {
            string name = Path.GetFileNameWithoutExtension(tile.file);
            TerrainData data = Generated(name + ".asset", () => new TerrainData());
            // In this order: a new resolution changes the size and clears the heights.
            data.heightmapResolution = manifest.terrain.resolution;
            data.size = manifest.terrain.size;
            data.SetHeights(0, 0, ReadHeights(tile.file));
            data.SetHoles(0, 0, ReadSolidCells(tile.holes));

            GameObject item = Claim("terrain " + name, tile.position, () =>
            {
                GameObject made = Terrain.CreateTerrainGameObject(data);
                // At the default, distant ground is coarse enough to cover a stream.
                made.GetComponent<Terrain>().heightmapPixelError = 1;
                return made;
            });
            var terrain = Ensure<Terrain>(item);
            terrain.terrainData = data;
            // Unlike SetNeighbors, this is saved with the scene.
            terrain.allowAutoConnect = true;
            Ensure<TerrainCollider>(item).terrainData = data;
            return terrain;
        }

        float[,] ReadHeights(string file)
        {
            int side = manifest.terrain.resolution;
            byte[] bytes = File.ReadAllBytes(PathOf(file));
            var heights = new float[side, side];
            for (int z = 0, at = 0; z < side; z++)
                for (int x = 0; x < side; x++, at += 2)
                    heights[z, x] = (bytes[at] | bytes[at + 1] << 8) / 65536f;
            return heights;
        }

        bool[,] ReadSolidCells(string file)
        {
            int side = manifest.terrain.resolution - 1;
            // From the file itself, which import settings can neither shrink nor compress.
            var picture = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
            try
            {
                string path = PathOf(file);
                if (!picture.LoadImage(File.ReadAllBytes(path)) || picture.width != side || picture.height != side)
                    throw new InvalidDataException($"{path} should be a PNG of {side} by {side}. Copy it again.");
                // A texture's first row is its lowest, which is the south.
                Color32[] pixels = picture.GetPixels32();
                var solid = new bool[side, side];
                for (int z = 0; z < side; z++)
                    for (int x = 0; x < side; x++)
                        solid[z, x] = pixels[z * side + x].r < 128;
                return solid;
            }
            finally
            {
                Object.DestroyImmediate(picture);
            }
        }

        // Infinite if the terrain has no vertex there.
        static float ErrorAt(Terrain terrain, Vector3 probe)
        {
            TerrainData data = terrain.terrainData;
            int cells = data.heightmapResolution - 1;
            Vector3 local = probe - terrain.transform.localPosition;
            float x = local.x / data.size.x * cells, z = local.z / data.size.z * cells;
            int column = Mathf.RoundToInt(x), row = Mathf.RoundToInt(z);
            bool inside = column >= 0 && column <= cells && row >= 0 && row <= cells;
            if (!inside || Mathf.Abs(x - column) > 0.1f || Mathf.Abs(z - row) > 0.1f)
                return float.PositiveInfinity;
            return Mathf.Abs(data.GetHeight(column, row) - local.y);
        }

        float Measure(List<Terrain> terrains)
        {
            float allowed = manifest.terrain.size.y / HeightSteps + Slack;
            var errors = manifest.probes.Select(probe => terrains.Min(terrain => ErrorAt(terrain, probe))).ToList();
            float worst = errors.DefaultIfEmpty().Max();
            if (worst > allowed)
                faults.Add($"the ground misses {errors.Count(error => error > allowed)} of {errors.Count} probes, " +
                           $"by {worst:0.000} m at {manifest.probes[errors.IndexOf(worst)]}. " +
                           "Are all files from one export?");
            return worst;
        }

        // The water

        void ImportMaps()
        {
            // Eight bits would make still water drift.
            ImportAsData(manifest.flow.file, TextureImporterFormat.RGBA64, TextureImporterFormat.RGBAHalf);
            foreach (string mask in new[] { "water", "bed", "bank", "foam", "corridor" })
                ImportAsData($"mask_{mask}.png", TextureImporterFormat.R8);
        }

        void ImportAsData(string file, params TextureImporterFormat[] formats)
        {
            var importer = AssetImporter.GetAtPath(PathOf(file)) as TextureImporter;
            if (importer == null)
            {
                faults.Add($"{PathOf(file)} is missing. Copy the whole export.");
                return;
            }
            importer.textureType = TextureImporterType.Default;
            importer.sRGBTexture = false;
            importer.npotScale = TextureImporterNPOTScale.None;
            importer.wrapMode = TextureWrapMode.Clamp;
            importer.mipmapEnabled = false;
            TextureImporterPlatformSettings settings = importer.GetDefaultPlatformTextureSettings();
            settings.maxTextureSize = 16384;
            settings.textureCompression = TextureImporterCompression.Uncompressed;
            // Which formats may serve all platforms depends on Unity's version.
            settings.format = formats
                .Where(format => TextureImporter.IsDefaultPlatformTextureFormatValid(importer.textureType, format))
                .DefaultIfEmpty(TextureImporterFormat.Automatic).First();
            importer.SetPlatformTextureSettings(settings);
            importer.SaveAndReimport();
        }

        Material MaterialOf(string name, string shaderName) => Generated(name + ".mat", () =>
        {
            Shader shader = Shader.Find(shaderName);
            if (shader == null)
                throw new InvalidDataException($"the shader {shaderName} is missing. Copy the whole export.");
            return new Material(shader);
        });

        // A material of its own, so that the maps go into a build only if it is used.
        void MakeFlowMapMaterial()
        {
            Flow flow = manifest.flow;
            Material material = MaterialOf("Water from maps", "Headwater/Water");
            material.SetFloat("_FromMaps", 1);
            material.EnableKeyword("FROM_MAPS");
            material.SetTexture("_FlowMap", AssetDatabase.LoadAssetAtPath<Texture2D>(PathOf(flow.file)));
            material.SetTexture("_FoamMap", AssetDatabase.LoadAssetAtPath<Texture2D>(PathOf("mask_foam.png")));
            material.SetFloat("_FlowScale", flow.scale);
            material.SetVector("_MapEdges", new Vector4(flow.low.x, flow.low.z, flow.high.x, flow.high.z));
        }

        void BuildWater()
        {
            MakeFlowMapMaterial();
            Material surface = MaterialOf("Water", "Headwater/Water");
            Material curtain = MaterialOf("Curtain", "Headwater/Curtain");
            foreach (var nodes in manifest.meshes.GroupBy(node => node.file))
            {
                string path = PathOf(nodes.Key);
                var model = AssetDatabase.LoadAssetAtPath<GameObject>(path);
                if (model == null)
                {
                    faults.Add(File.Exists(path)
                        ? $"Unity has not imported {path}. " +
                          "Add com.unity.cloud.gltfast in the Package Manager, then import again."
                        : $"{path} is missing. Copy the whole export.");
                    continue;
                }
                // glTFast makes a lone node the model's root, which takes the file's name.
                bool lone = model.TryGetComponent(out MeshFilter _);
                var children = model.transform.Cast<Transform>().ToLookup(child => child.name);
                var misplaced = new List<string>();
                foreach (Node node in nodes)
                {
                    Transform source = lone ? model.transform : children[node.name].FirstOrDefault();
                    var parts = source == null ? new MeshFilter[0] : source.GetComponentsInChildren<MeshFilter>(true);
                    for (int i = 0; i < parts.Length; i++)
                        BuildPart(i == 0 ? node.name : $"{node.name} part {i + 1}", parts[i], surface, curtain);
                    if (!IsInPlace(node, parts))
                        misplaced.Add(node.name);
                }
                if (misplaced.Count > 0)
                    faults.Add($"{misplaced.Count} meshes of {path} are missing or out of place, such as " +
                               $"{misplaced[0]}. Is it from this export, and is glTFast its importer?");
            }
        }

        void BuildPart(string name, MeshFilter source, Material surface, Material curtain)
        {
            GameObject item = Claim(name, source.transform.position, () => new GameObject());
            string kind = name.Split('_')[0];
            if (kind == "culvert" || kind == "blocker")
                Ensure<MeshCollider>(item).sharedMesh = source.sharedMesh;
            if (kind == "blocker")
                return;
            Ensure<MeshFilter>(item).sharedMesh = source.sharedMesh;
            var renderer = Ensure<MeshRenderer>(item);
            renderer.sharedMaterials = kind == "water" ? new[] { surface }
                : kind == "curtain" ? new[] { curtain }
                : source.GetComponent<MeshRenderer>().sharedMaterials;
            renderer.shadowCastingMode = kind == "culvert" ? ShadowCastingMode.On : ShadowCastingMode.Off;
        }

        static bool IsInPlace(Node node, MeshFilter[] parts)
        {
            if (parts.Length == 0)
                return false;
            var low = parts.Select(p => p.transform.position + p.sharedMesh.bounds.min).Aggregate(Vector3.Min);
            var high = parts.Select(p => p.transform.position + p.sharedMesh.bounds.max).Aggregate(Vector3.Max);
            return Vector3.Distance(low, node.low) < 2 * Slack && Vector3.Distance(high, node.high) < 2 * Slack;
        }

        // The rivers. Splines is reached by reflection, so that this file compiles without that package.

        static Type SplinesType(string name) => Type.GetType($"UnityEngine.Splines.{name}, Unity.Splines");

        void BuildRivers()
        {
            Type splineType = SplinesType("Spline");
            var getData = splineType?.GetMethod("GetOrCreateFloatData");
            if (getData == null)
            {
                if (manifest.rivers.Length > 0)
                    Debug.Log("Headwater: for the rivers as splines, add or update com.unity.splines and import again.");
                return;
            }
            Type containerType = SplinesType("SplineContainer"), knotType = SplinesType("BezierKnot");
            Type modeType = SplinesType("TangentMode"), float3 = knotType.GetField("Position").FieldType;
            var addKnot = splineType.GetMethod("Add", new[] { knotType, modeType });
            var addValue = getData.ReturnType.GetMethod("Add", new[] { typeof(float), typeof(float) });
            // Any other mode would work the tangents out anew, and the curve could climb.
            object broken = Enum.Parse(modeType, "Broken");
            Func<Vector3, object> convert = v => Activator.CreateInstance(float3, v.x, v.y, v.z);

            foreach (Reach reach in manifest.rivers)
            {
                object spline = Activator.CreateInstance(splineType);
                foreach (Point point in reach.points)
                {
                    object knot = Activator.CreateInstance(
                        knotType, convert(point.at), convert(point.tangent / -3), convert(point.tangent / 3));
                    addKnot.Invoke(spline, new[] { knot, broken });
                }
                Action<string, Func<Point, float>> addData = (key, value) =>
                {
                    object data = getData.Invoke(spline, new object[] { key });
                    for (int i = 0; i < reach.points.Length; i++)
                        addValue.Invoke(data, new object[] { (float)i, value(reach.points[i]) });
                };
                addData("width", point => point.width);
                addData("depth", point => point.depth);
                addData("velocity", point => point.velocity);

                GameObject item = Claim("river " + reach.name, Vector3.zero, () => new GameObject());
                containerType.GetProperty("Spline").SetValue(Ensure(item, containerType), spline);
            }
        }
    }
}
#endif
