import { noPlaces, type Solution, type WaterRecords } from "../bake/records";
import { Heights } from "../scene/heights";
import { Stage } from "../scene/stage";
import type { View } from "../scene/view";
import type { Darkroom, Shot } from "./shot";

async function read<T>(name: string, parse: (file: Response) => Promise<T>): Promise<T> {
  try {
    return await parse(await fetch(name));
  } catch (error) {
    throw new Error(`${name} could not be read (${error}). Bake again.`);
  }
}

async function load(): Promise<{ stage: Stage; overview: View }> {
  const heights = await read("height.tif", async (file) => Heights.fromGeoTiff(await file.arrayBuffer()));
  const records = await read<WaterRecords>("water.json", (file) => file.json());
  const stage = new Stage(document.createElement("canvas"), heights);
  const holes = records.culverts.flatMap(({ hole }) => hole);
  await read("water.glb", async (file) => stage.setWater(await file.arrayBuffer(), holes));
  const { roads = [], crossings = [] } = await read<Solution>("rivers.json", (file) => file.json());
  stage.setPlaces({ ...noPlaces, roads, crossings });
  return { stage, overview: wholeMap(heights) };
}

function wholeMap({ origin, columns, rows, cellX, cellY, samples }: Heights): View {
  const [width, length] = [(columns - 1) * cellX, (rows - 1) * cellY];
  const known = samples.filter((height, index) => index % 97 === 0 && !Number.isNaN(height));
  const mean = known.reduce((sum, height) => sum + height, 0) / known.length || 0;
  const distance = 1.25 * Math.max(width, length);
  return { at: [origin[0] + width / 2, origin[1] + length / 2, mean], distance, bearing: 0, pitch: 50 };
}

let loading: ReturnType<typeof load> | undefined;

async function develop({ view, style, size, seconds, sun }: Shot): Promise<string> {
  loading ??= load();
  const { stage, overview } = await loading;
  const lods = stage.water.lods;
  if (style.lod > lods) throw new Error(`--lod ${style.lod}: water.glb has ${lods} lower levels. Bake with more lods.`);
  const whole = { ...overview, ...view };
  stage.style = style;
  stage.resize(...size);
  stage.aim(whole);
  stage.daylight.setSun(sun ?? whole.bearing - 120, 36);
  stage.draw(seconds);
  return stage.renderer.domElement.toDataURL("image/png").split(",")[1];
}

Object.assign(globalThis, { develop } satisfies Darkroom);
