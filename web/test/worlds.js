import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const program = process.env.HEADWATER ?? fileURLToPath(new URL("../../build/bin/headwater", import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), "headwater-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function bake(name, recipe) {
  const [file, folder] = [join(scratch, `${name}.toml`), join(scratch, name)];
  writeFileSync(file, recipe);
  execFileSync(program, ["bake", file, "--out", folder], { encoding: "utf8", stdio: "pipe" });
  return folder;
}

const ramp = (x, from, to) => Math.min(1, Math.max(0, (x - from) / (to - from)));

/** Eastings along the valley, which runs east at a northing of 100. */
export const places = { lake: 90, lakeRadius: 45, rapids: 220, waterfall: 302, ridge: 390, confluence: 470 };

function valleyHeight(x, y) {
  const floor = 30 - 0.004 * x - 10 * ramp(x, 200, 240) - 5 * ramp(x, 301, 303);
  const sides = 0.25 * (Math.hypot(y - 100, 14) - 14);
  const bowl = 9 * Math.max(0, 1 - (Math.hypot(x - places.lake, y - 100) / places.lakeRadius) ** 2);
  const ridge = 9 * Math.min(ramp(x, 365, 377), 1 - ramp(x, 403, 415));
  const gully = y > 100 ? 0.8 * sides * (1 - ramp(Math.abs(x - places.confluence + 0.4 * (y - 100)), 4, 25)) : 0;
  return floor + sides - bowl + ridge - gully;
}

/** A river that crosses a lake, runs down rapids and over a cliff, tunnels through a ridge and gains a tributary. */
export function bakeValley() {
  const [columns, rows] = [541, 201];
  const height = (_, at) => valleyHeight(at % columns, rows - 1 - Math.floor(at / columns));
  writeFileSync(join(scratch, "valley.r32"), Float32Array.from({ length: columns * rows }, height));
  return bake(
    "valley",
    `terrain = { file = "valley.r32", samples = [${columns}, ${rows}], cell_size = 1 }
    water = { lods = 2, chunk_size = 128 }
    lakes = { min_area = 0.001 }
    river = [
      { name = "trunk", sketch = [[10, 100], [540, 100]], width = 7, corridor = 10 },
      { name = "side", sketch = [[436, 185], [470, 100]], width = 3, corridor = 10 },
    ]`,
  );
}

export function bakeCoast() {
  return bake(
    "coast",
    `terrain = { landform = "island", size = 1000, cell_size = 2, relief = 60 }
    network = { min_catchment = 0.01 }
    water = { lods = 1 }`,
  );
}

export function bakeDryLand() {
  return bake("dry", "terrain = { size = 100, relief = 10 }");
}
