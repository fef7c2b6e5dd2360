import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { bakeValley, places, scratch } from "./worlds.js";

const command = fileURLToPath(new URL("../dist/main.js", import.meta.url));
const valley = bakeValley();

function render(folder, out, options) {
  const args = [command, folder, "--out", out, ...options.split(/\s+/)];
  return spawnSync(process.execPath, args, { encoding: "utf8" });
}

/** The share of the pixels that pass a test, in a box whose sides are shares of the picture's. */
function shareOf(file, [left, top, right, bottom], passes) {
  const { width, height, data } = PNG.sync.read(readFileSync(file));
  const results = [];
  for (let y = Math.round(top * height); y < bottom * height; y++) {
    for (let x = Math.round(left * width); x < right * width; x++) {
      const at = 4 * (y * width + x);
      results.push(passes(...data.subarray(at, at + 3)));
    }
  }
  return results.filter(Boolean).length / results.length;
}

const blue = (r, _, b) => b > r + 10;
const white = (...channels) => Math.min(...channels) > 170;
const brick = (r, g, b) => r > 1.25 * g && r > 1.25 * b;
const yellow = (r, g, b) => r > 180 && g > 160 && b < 110;

test("each kind of feature is found where the valley has it", () => {
  const lines = render(valley, scratch, "--list").stdout.split("\n");
  const eastings = Object.fromEntries(lines.map((line) => line.split(/[\t,]/, 2)));
  for (const [feature, place] of Object.entries({
    "confluence:0": places.confluence,
    "outlet:0": places.lake + places.lakeRadius,
    "rapids:0": places.rapids,
    "waterfall:0": places.waterfall,
  })) {
    assert.ok(Math.abs(eastings[feature] - place) < 15, `${feature} is at ${eastings[feature]}, not ${place}`);
  }
  assert.ok((eastings["culvert:0"] - places.ridge) * (eastings["culvert:1"] - places.ridge) < 0);
});

test("the pictures show water, white water, bricks and wires where they are", () => {
  const out = join(scratch, "pictures");
  const lake = `--at ${places.lake},100 --pitch 90 --distance 150`;
  const { status, stderr } = render(
    valley,
    out,
    `--size 160x90 ${lake} --name wet ${lake} --name dry --look dry ${lake} --name wires --wireframe --look plain --lod 1
    --feature waterfall --feature culvert`,
  );
  assert.equal(status, 0, stderr);
  const middle = [0.4, 0.35, 0.6, 0.65];
  const share = (name, passes, box = middle) => shareOf(join(out, `${name}.png`), box, passes);
  assert.ok(share("wet", blue) > 0.9);
  assert.equal(share("wet", blue, [0.4, 0, 0.6, 0.05]), 0);
  assert.equal(share("dry", blue), 0);
  assert.ok(share("wires", yellow, [0, 0, 1, 1]) > 0.002);
  assert.equal(share("wet", yellow, [0, 0, 1, 1]), 0);
  assert.ok(share("waterfall-0", white) > 0.1);
  assert.ok(share("culvert-0", brick) > 0.1);
});

test("a mistake is named, with status 2, and nothing is written", () => {
  const out = join(scratch, "nothing");
  for (const [folder, options, message] of [
    [scratch, "--wireframe", /rivers\.json is missing/],
    [valley, "--feature lake", /--feature: "lake" is unknown. Use one of confluence/],
    [valley, "--feature culvert:2", /this bake has 2 of that kind/],
    [valley, "--at 5", /--at: "5" is not of the form X,Y/],
    [valley, "--pitch steep", /--pitch: "steep" is not a number/],
    [valley, "--name a/b", /not a file's name/],
    [valley, "--at=-50,100", /no ground at -50,100/],
  ]) {
    const { status, stderr } = render(folder, out, options);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  assert.ok(!existsSync(out));
});
