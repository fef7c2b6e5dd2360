import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../dist/chromium.js";
import { serve, visit } from "./studio-session.js";
import { scratch } from "./worlds.js";

const browser = await launchChromium();
after(() => browser.close());

test("a click on the hex map makes that hex, and shows it beside the one made before", async (t) => {
  const file = join(mkdtempSync(join(scratch, "hexes-")), "realm.toml");
  writeFileSync(file, "hexes = {rings = 1, relief = 40, width = 600, cell_size = 4}");
  const server = await serve(t, "studio", file);
  const { page, colours } = await visit(t, browser, server);
  assert.ok(
    (await colours()).some(([red, , blue]) => blue > red + 100),
    "rivers show",
  );

  const { x, y, width, height } = await page.getByLabel("The world").boundingBox();
  const follows = page.getByLabel("Go to 3D once it is made");
  await follows.uncheck();
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.getByRole("button", { name: /Hex 0,0.*pass/ }).waitFor();

  await follows.check();
  await page.mouse.click(x + 0.8 * width, y + height / 2);
  await page.getByText("With 1 hex near it").waitFor();
  await page.locator("#checks").getByText("pass").waitFor();
  const { grid, shifts } = await server.get("world?patch=2");
  assert.deepEqual(Object.keys(shifts), ["hex_1_0", "hex_0_0"]);
  assert.ok(Math.abs(grid.columns - 300) < 4 && Math.abs(shifts.hex_1_0[0] - 600) <= 4);

  const [sheet] = await Promise.all([page.waitForEvent("download"), page.getByText("Sheet to print").click()]);
  assert.match(readFileSync(await sheet.path(), "utf8"), /<title>Hex 1,0<\/title>/);
});
