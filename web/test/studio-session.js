import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PNG } from "pngjs";
import { program, scratch } from "./worlds.js";

/** Metres along each side of the map. */
const side = 512;
export const hollow = [400, 80];

/** A valley that falls to the east at a northing of 200, with a bowl in its south side. */
function heightAt(x, y) {
  const bowl = 12 * Math.max(0, 1 - (Math.hypot(x - hollow[0], y - hollow[1]) / 50) ** 2);
  return 30 - 0.01 * x + 0.04 * Math.hypot(y - 200, 30) - bowl;
}

/** Writes the ground and a recipe for it, with some more text, into a new folder. */
export function writeRecipe(more = "") {
  const folder = mkdtempSync(join(scratch, "studio-"));
  const samples = side / 2 + 1;
  const height = (_, at) => heightAt(2 * (at % samples), side - 2 * Math.floor(at / samples));
  writeFileSync(join(folder, "ground.r32"), Float32Array.from({ length: samples ** 2 }, height));
  const text = `# The first level.
[terrain]
file = "ground.r32"
samples = ${samples}
cell_size   = 2 # as in the engine

[water]
chunk_size = 64
${more}`;
  const file = join(folder, "level.toml");
  writeFileSync(file, text);
  return { folder, file, text };
}

/** Starts `headwater studio` or `headwater view` until the test ends. */
export async function serve(test, ...args) {
  const server = spawn(program, [...args, "--no-browser"], { stdio: ["ignore", "pipe", "inherit"] });
  test.after(() => server.kill("SIGKILL"));
  for await (const line of createInterface({ input: server.stdout })) {
    const [address, origin, token] = /(http:\S+)\/#token=(\S+)/.exec(line) ?? [];
    if (!address) continue;
    const headers = { Authorization: `Bearer ${token}` };
    const get = async (name) => (await fetch(`${origin}/api/${name}`, { headers })).json();
    return { address, origin, get, stop: () => server.kill("SIGKILL") && once(server, "exit") };
  }
  assert.fail("The program printed no address.");
}

/** The page on a server, used as a person would. Any error in it fails the test. */
export async function visit(test, browser, { address, origin }, { fast = true, script } = {}) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 700 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  // A refused call is the page's to handle. A broken shader or a breach of the CSP is only logged.
  const isFault = (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource");
  page.on("console", (message) => isFault(message) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(`It asked for ${request.url()}`));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript((value) => localStorage.setItem("fast", value), String(fast));
  if (script) await page.addInitScript(script);
  await page.goto(address);
  const settled = () => page.locator(".state:not(.busy)").waitFor();
  await settled();
  const world = page.getByLabel("The world");

  let anchors;
  /** Goes to the map, and learns from the page's readout where points are on it. */
  const showMap = async () => {
    await page.getByRole("button", { name: "Map", exact: true }).click();
    const { x, y, width, height } = await world.boundingBox();
    anchors = [];
    for (const offset of [-150, 150]) {
      const pixel = [x + width / 2 + offset, y + height / 2 + offset];
      await page.mouse.move(...pixel);
      anchors.push({ pixel, at: (await page.locator("footer .place").textContent()).split(/[,·]/, 2).map(Number) });
    }
  };
  const pixelOf = (at) => {
    const [a, b] = anchors;
    const share = (axis) => (at[axis] - a.at[axis]) / (b.at[axis] - a.at[axis]);
    return [0, 1].map((axis) => a.pixel[axis] + share(axis) * (b.pixel[axis] - a.pixel[axis]));
  };

  return {
    page,
    settled,
    showMap,
    pixelOf,
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    click: (at) => page.mouse.click(...pixelOf(at)),
    async drag(from, to) {
      await page.mouse.move(...pixelOf(from));
      await page.mouse.down();
      await page.mouse.move(...pixelOf(to), { steps: 4 });
      await page.mouse.up();
    },
    /** The red, green and blue of each pixel of a part of the page, once the scene is drawn. */
    async colours(clip) {
      await settled();
      await page.locator("canvas[aria-busy=false]").waitFor();
      const { data } = PNG.sync.read(await page.screenshot({ clip: clip ?? (await world.boundingBox()) }));
      return Array.from({ length: data.length / 4 }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]);
    },
  };
}
