import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../dist/chromium.js";
import { serve, visit } from "./studio-session.js";
import { program, scratch } from "./worlds.js";

const browser = await launchChromium();
after(() => browser.close());

const moon = (seed = 3) => `seed = ${seed}
[planet]
radius = 20000
face_size = 32
drainage_size = 32
[patch]
at = [10, 20]
size = 200
cell_size = 1
`;
const isWater = ([red, , blue]) => blue > red + 50;
const isLand = ([, green, blue]) => green > blue + 15;

test("a planet loads as a globe, leads down to a river and its patch, and follows its recipe", async (t) => {
  const folder = mkdtempSync(join(scratch, "globe-"));
  const file = join(folder, "moon.toml");
  writeFileSync(file, moon());
  const server = await serve(t, "studio", file);
  const { page, colours, press } = await visit(t, browser, server, {
    // Notes all that the progress bar says, however briefly.
    script: () => {
      window.told = new Set();
      const note = () => window.told.add(document.querySelector(".loading:not([hidden]) b")?.textContent);
      new MutationObserver(note).observe(document, { subtree: true, childList: true });
    },
  });
  const { rivers, world } = await server.get("globe");

  const whole = await colours();
  for (const kind of [isWater, isLand]) assert.ok(whole.filter(kind).length > 0.02 * whole.length, kind.name);
  const told = await page.evaluate(() => [...window.told]);
  for (const share of [25, 50, 75]) assert.ok(told.includes(`Downloading the globe… ${share}%`), String(told));
  await page.getByText("--patch 10,20 ").waitFor();

  await page.getByTitle("Fly to its lower course").first().click();
  const { x, y, width, height } = await page.getByLabel("The world").boundingBox();
  const middle = { x: x + width / 2, y: y + height / 2 };
  const near = await colours({ x: middle.x - 20, y: middle.y - 20, width: 40, height: 40 });
  assert.ok(near.filter(isWater).length > 100, "the river shows");
  await page.mouse.move(middle.x, middle.y);
  const readout = page.locator("footer .place", { hasText: "flowing" });
  await readout.filter({ hasText: `water at ${rivers[0].at[2].toFixed(1)} m` }).waitFor();

  await press("Make this patch");
  const number = /patch=(\d+)/.exec(await page.getByText("Open the patch").getAttribute("href"))[1];
  const [, , , ...options] = (await page.locator("code").textContent()).split(" ");
  execFileSync(program, ["bake", file, ...options], { cwd: folder });
  const baked = await serve(t, "view", join(folder, "patch"));
  assert.deepEqual(await server.get(`digest?patch=${number}`), await baked.get("digest"));

  writeFileSync(file, `${moon()}colour = 1\n`);
  await page.getByRole("alert").getByText("colour").waitFor();
  writeFileSync(file, moon(4));
  await page.getByText(world).waitFor({ state: "detached" });
  assert.equal(await page.getByRole("alert").count(), 0);
});
