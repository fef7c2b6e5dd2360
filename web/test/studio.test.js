import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../dist/chromium.js";
import { hollow, serve, visit, writeRecipe } from "./studio-session.js";
import { program } from "./worlds.js";

const browser = await launchChromium();
after(() => browser.close());

const brook = (name = "brook") => `
[[river]]
name = ${JSON.stringify(name)}
width = 12
meander = 0
sketch = [[40, 200], [260, 200], [512, 200]]
`;

const isWater = ([red, , blue]) => blue > red + 60;
const bake = (file, out) => execFileSync(program, ["bake", file, "--out", out]);
const filesOf = (folder) => new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

/** Within a few pixels. */
function assertNear(points, expected) {
  assert.equal(points.length, expected.length, JSON.stringify(points));
  for (const [at, [x, y]] of expected.entries()) {
    assert.ok(Math.hypot(points[at][0] - x, points[at][1] - y) < 5, `${points[at]} is not near ${expected[at]}`);
  }
}

async function openStudio(t, more) {
  const recipe = writeRecipe(more);
  const server = await serve(t, "studio", recipe.file);
  const user = await visit(t, browser, server);
  const values = async () => {
    await user.settled();
    return (await server.get("recipe")).values;
  };
  return { ...recipe, ...user, server, values };
}

/** Makes a small edit, and finds that only the tiles and chunks which it changed are fetched again. */
async function assertFetchesOnlyChanges({ page, server, colours }, edit) {
  await colours();
  const before = await server.get("world");
  const asked = [];
  page.on("request", (request) => asked.push(new URL(request.url())));
  await edit();
  await colours();

  const { chunks, changed } = await server.get(`world?since=${before.revision}`);
  const queries = (path) => asked.filter(({ pathname }) => pathname === path).map(({ searchParams }) => searchParams);
  const fresh = Object.keys(chunks).filter((name) => chunks[name] !== before.chunks[name]);
  assert.ok(fresh.length > 0 && fresh.length < Object.keys(chunks).length);
  assert.deepEqual(
    queries("/api/chunk")
      .map((query) => query.get("name"))
      .sort(),
    fresh.sort(),
  );
  for (const query of queries("/api/heights")) {
    const [column, row, columns, rows, stride] = ["column", "row", "columns", "rows", "stride"].map((key) =>
      Number(query.get(key)),
    );
    const meets = ([left, top, width, height]) =>
      left <= column + columns * stride &&
      left + width >= column - stride &&
      top <= row + rows * stride &&
      top + height >= row - stride;
    assert.ok(changed.some(meets), `${query} had not changed`);
  }
}

test("a river is drawn, dragged, undone and saved, and the command bakes the same bytes", async (t) => {
  const { page, file, folder, text, server, values, ...user } = await openStudio(t);
  await user.showMap();
  const [x, y] = user.pixelOf([420, 200]);
  const acrossValley = { x, y: y - 40, width: 4, height: 80 };
  assert.ok(!(await user.colours(acrossValley)).some(isWater));

  const sketch = [
    [40, 200],
    [180, 215],
    [330, 190],
    [505, 200],
  ];
  await user.press("River");
  for (const point of sketch.slice(0, -1)) await user.click(point);
  await page.mouse.dblclick(...user.pixelOf(sketch[3]));
  assertNear((await values()).river[0].sketch, sketch);
  assert.ok((await user.colours(acrossValley)).some(isWater));
  const drawn = await server.get("digest");

  await user.drag(sketch[0], [50, 260]);
  assertNear((await values()).river[0].sketch, [[50, 260], ...sketch.slice(1)]);
  const dragged = await server.get("digest");
  assert.notEqual(dragged.ground, drawn.ground);

  // The whole drag is one step.
  await page.keyboard.press("Control+z");
  assertNear((await values()).river[0].sketch, sketch);
  assert.deepEqual(await server.get("digest"), drawn);
  await user.press("Redo (Ctrl+Y)");
  await user.settled();
  assert.deepEqual(await server.get("digest"), dragged);

  await page.getByText("Unsaved", { exact: true }).waitFor();
  assert.equal(readFileSync(file, "utf8"), text);
  await user.press("Save");
  await page.getByText("Unsaved", { exact: true }).waitFor({ state: "hidden" });
  assert.ok(readFileSync(file, "utf8").startsWith(text));

  await user.press("Bake");
  await page.getByLabel("Folder, from").fill("from-studio");
  await user.press("Start the bake");
  await page.getByRole("dialog").getByText("from-studio").waitFor();
  bake(file, join(folder, "from-command"));
  assert.deepEqual(filesOf(join(folder, "from-studio")), filesOf(join(folder, "from-command")));
  const viewer = await serve(t, "view", join(folder, "from-command"));
  assert.deepEqual(await viewer.get("digest"), dragged);
});

test("the export button writes what the command does, from a recipe and from a bake", async (t) => {
  const { page, file, folder, ...user } = await openStudio(t, brook());
  const baked = join(folder, "baked");
  bake(file, baked);
  execFileSync(program, ["export", baked, "--to", "godot", "--out", join(folder, "from-command")]);
  const viewer = await visit(t, browser, await serve(t, "view", baked));
  for (const [who, out] of [
    [{ page, ...user }, "from-studio"],
    [viewer, "from-view"],
  ]) {
    await who.press("Export");
    await who.page.getByLabel("Engine", { exact: false }).and(who.page.locator("select")).selectOption("godot");
    assert.match(await who.page.getByLabel("Export to").inputValue(), /-godot$/);
    await who.page.getByLabel("Export to").fill(out);
    await who.press("Start the export");
    await who.page.getByRole("dialog").getByText("All checks passed").waitFor();
    assert.deepEqual(filesOf(join(folder, out)), filesOf(join(folder, "from-command")));
  }
});

test("points, pins, settings, lakes, springs and the network are edited with the mouse", async (t) => {
  const { page, values, ...user } = await openStudio(t, brook());
  await user.showMap();
  await user.click([100, 200]);
  await user.drag([150, 200], [150, 230]);
  assertNear((await values()).river[0].sketch, [
    [40, 200],
    [150, 230],
    [260, 200],
    [512, 200],
  ]);
  await page.keyboard.press("Delete");
  await user.press("embanked");
  await page.getByLabel("Width at the mouth", { exact: true }).fill("16");
  await page.getByLabel("Corridor to each side slider").press("Home");
  const { sketch, width, corridor, carve } = (await values()).river[0];
  assert.deepEqual([sketch.length, width, corridor, carve.style], [3, [12, 16], 0, "embanked"]);

  await user.press("Pin");
  await user.click([330, 205]);
  await page.getByLabel("Width", { exact: true }).fill("20");
  await user.press("Lake");
  await user.click([100, 400]);
  await page.getByText("Water would run away from here").waitFor();
  await assertFetchesOnlyChanges({ page, ...user }, () => user.click(hollow));
  await user.press("Spring");
  await user.click([150, 350]);
  await user.drag([150, 350], [200, 320]);
  await page.getByLabel("Find streams").check();
  await page.getByLabel("A stream starts at slider").press("End");
  const { river, lake, spring, network } = await values();
  assertNear([river[0].pin[0].at, lake[0].at, spring[0].at], [[330, 205], hollow, [200, 320]]);
  assert.equal(river[0].pin[0].width, 20);
  assert.equal(network.min_catchment, 0.052);
  assert.equal(await page.getByRole("status").textContent(), "Up to date");
  const [x, y] = user.pixelOf([hollow[0] - 5, hollow[1] - 26]);
  assert.ok((await user.colours({ x, y, width: 3, height: 3 })).every(isWater));

  await user.click(hollow);
  await page.getByLabel("Water level", { exact: true }).fill("90");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("runs out of the basin").waitFor();
  assert.ok((await user.colours({ x, y, width: 3, height: 3 })).every(isWater), "The last good world stays.");
  await user.press("Delete lake");
  assert.equal((await values()).lake?.length ?? 0, 0);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("keys end or cancel a drag, and the selection follows its river", async (t) => {
  const { page, file, text, values, ...user } = await openStudio(t, brook());
  await user.showMap();
  const [, north] = user.pixelOf([256, 512]);
  const toolbar = await page.locator(".looks").boundingBox();
  assert.ok(north > toolbar.y + toolbar.height, "The map is clear of the toolbar.");
  await user.click([100, 200]);
  const { sketch } = (await values()).river[0];
  const dragWith = async (key, from) => {
    await page.mouse.move(...user.pixelOf(from));
    await page.mouse.down();
    await page.mouse.move(...user.pixelOf([from[0], 230]));
    await user.settled();
    await page.keyboard.press(key);
    await page.mouse.move(...user.pixelOf([from[0], 260]));
    await page.mouse.up();
    return (await values()).river[0].sketch;
  };
  assert.deepEqual(await dragWith("Control+z", [150, 200]), sketch);
  assert.deepEqual(await dragWith("Escape", [150, 200]), sketch);
  assert.deepEqual(await dragWith("Escape", sketch[1]), sketch);
  assert.deepEqual(await dragWith("Delete", sketch[1]), [sketch[0], sketch[2]]);
  await page.keyboard.press("Control+s");
  await user.settled();

  await page.getByLabel("Name").fill("half typed");
  const above = '[[river]]\nname = "above"\nsketch = [[150, 400], [200, 200]]\n';
  writeFileSync(file, text.replace(brook(), above + brook()));
  await page.getByRole("button", { name: /^above/ }).waitFor();
  assert.equal(await page.getByLabel("Name").inputValue(), "brook");
  await user.press("Delete river");
  assert.deepEqual(
    (await values()).river.map(({ name }) => name),
    ["above"],
  );

  await page.keyboard.press("Control+s");
  await user.settled();
  writeFileSync(file, `${text}[[`);
  await page.getByText("its rivers cannot be listed").waitFor();
});

test("an outside edit reloads, a conflict loses nothing, names stay text, and a stop is told", async (t) => {
  const { page, file, folder, text, server, values, ...user } = await openStudio(t, brook());
  const markup = '<img src=x onerror="document.title=1"><b>&amp;';
  writeFileSync(file, text.replace(brook(), brook(markup)));
  await page.getByRole("button", { name: markup }).click();
  await page.getByLabel("Long profile").getByText(markup).waitFor();
  assert.equal(await page.getByLabel("Name").inputValue(), markup);

  const rename = async (name) => {
    await page.getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
    await user.settled();
  };
  await rename("mine");
  const theirs = text.replace(brook(), brook(`theirs ${markup}`));
  writeFileSync(file, theirs);
  await page.locator("mark", { hasText: "theirs <img" }).waitFor();
  assert.equal(await page.locator("img").count(), 0);
  await user.press("Load theirs");
  assert.equal((await values()).river[0].name, `theirs ${markup}`);
  await user.press("Undo (Ctrl+Z)");
  assert.equal((await values()).river[0].name, "mine");

  writeFileSync(file, `${theirs}# Later.\n`);
  await user.press("Keep mine");
  await page.getByText("The other version is kept as").waitFor();
  assert.equal(readFileSync(file, "utf8"), text.replace('"brook"', '"mine"'));
  assert.equal(readFileSync(join(folder, "level.outside-1.toml"), "utf8"), `${theirs}# Later.\n`);

  await rename("not saved");
  await server.stop();
  await page.getByRole("alert").getByText("Headwater has stopped").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the unsaved").click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), text.replace('"brook"', '"not saved"'));
});

test("a finished bake is shown with its water, charts and faults, and no editing", async (t) => {
  const { file, folder } = writeRecipe(brook());
  const out = join(folder, "out");
  bake(file, out);
  // The river's last stretch is made to climb.
  const solution = JSON.parse(readFileSync(join(out, "rivers.json"), "utf8"));
  const { x: eastings, surface } = solution.rivers[0].stations;
  surface[eastings.findIndex((east) => east > 400)] += 0.5;
  writeFileSync(join(out, "rivers.json"), JSON.stringify(solution));
  const { page, ...user } = await visit(t, browser, await serve(t, "view", out), { fast: false });
  for (const name of ["River", "Save", "Bake"])
    assert.equal(await page.getByRole("button", { name, exact: true }).count(), 0);

  const middle = { x: 230, y: 200, width: 240, height: 160 };
  const wet = async () => (await user.colours(middle)).filter(([red, , blue]) => blue > red + 15).length;
  assert.ok((await wet()) > 200);
  await user.showMap();
  await user.press("Before");
  assert.equal(await wet(), 0);
  await user.press("After");
  await user.press("Cut and fill");
  assert.ok((await user.colours(middle)).filter(([red, green]) => red > green + 40).length > 200);

  const section = page.getByLabel("Cross-section");
  await page.mouse.move(...user.pixelOf([140, 200]));
  await section.getByText(/at (9\d|10\d)(\.\d)?\sm/).waitFor();
  await page
    .locator(".u-over")
    .first()
    .hover({ position: { x: 1, y: 20 } });
  await section.getByText(/at \d(\.\d+)?\sm/).waitFor();

  await page.getByRole("button", { name: /^downhill/ }).click();
  await page.getByLabel("The world").hover();
  const [east] = (await page.locator("footer .place").textContent()).split(",");
  assert.ok(Math.abs(east - 402) < 12, `It flew to an easting of ${east}`);
});

test("an area and a road are drawn, the road gets a bridge, and the flood reaches a place", async (t) => {
  const { page, file, server, values, ...user } = await openStudio(t, brook());
  await user.showMap();
  const colourAt = async (at) => {
    const [x, y] = user.pixelOf(at);
    return (await user.colours({ x, y, width: 1, height: 1 }))[0];
  };
  const corners = [
    [100, 330],
    [200, 330],
    [150, 420],
  ];
  await user.press("Protect");
  for (const corner of [...corners, corners[0]]) await user.click(corner);
  // The side that closes the ring takes a new point like any other.
  await user.drag([125, 375], [90, 400]);
  assertNear((await values()).protect[0].area, [...corners, [90, 400]]);

  await user.press("Road");
  await user.click([300, 60]);
  await page.mouse.dblclick(...user.pixelOf([300, 340]));
  await page.getByLabel("Clearance under a bridge", { exact: true }).fill("3");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /Road 1 crosses brook by a bridge.*clearance 3/ }).waitFor();
  // The recipe would refuse a ford that kept its clearance.
  await user.press("ford");
  await page.getByRole("button", { name: /by a ford/ }).waitFor();
  await page.keyboard.press("Control+z");

  await user.press("Place");
  await user.click([150, 260]);
  await user.press("Save");
  await user.settled();
  assert.match(readFileSync(file, "utf8"), /\[\[protect]].*\[\[road]].*clearance = 3.*\[\[place]]/s);

  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.getByLabel("Flood slider").fill("0.01");
  const entry = page.getByRole("group", { name: "Flood" }).getByRole("button", { name: /^Place 1/ });
  const rise = Number(/wet at ([\d.]+)/.exec(await entry.textContent())[1]);
  assert.ok(Math.abs(rise - (await server.get("flood")).places[0].rise) <= 0.01);
  const beside = [110, 260];
  assert.ok(!isWater(await colourAt(beside)));
  assert.equal(await entry.getAttribute("class"), null);
  asked.length = 0;
  await page.getByLabel("Flood slider").fill(String(Math.ceil(rise + 0.3)));
  assert.ok(isWater(await colourAt(beside)));
  assert.equal(await entry.getAttribute("class"), "wet");
  await user.drag([150, 260], [150, 280]);
  await page.getByText("Flood it again").waitFor();
  assert.deepEqual(
    asked.filter((url) => url.includes("flood")),
    [],
  );
});

test("terraforming writes only on Apply, and a revert gives back the file", async (t) => {
  const { page, folder, server, ...user } = await openStudio(t);
  const [original, untouched] = [filesOf(folder), await server.get("digest")];
  await user.showMap();
  await user.press("Terraform");
  await user.click([100, 300]);
  await page.mouse.dblclick(...user.pixelOf([400, 320]));
  const setDepth = async (metres) => {
    await page.getByLabel("Depth", { exact: true }).fill(metres);
    await page.keyboard.press("Enter");
  };
  await setDepth("-1");
  await page.getByText("the bed depth is -1").waitFor();
  await setDepth("4");
  await user.drag([400, 320], [400, 400]);
  await user.drag([100, 300], [100, 380]);
  await page.keyboard.press("Control+z");
  await page.getByText(/by up to 4\sm/).waitFor();
  assert.deepEqual(filesOf(folder), original);

  await user.press("Apply to ground.r32");
  await user.press("Edit Bed 1");
  await page.getByText("No sample changes").waitFor();
  assertNear((await server.get("beds")).beds[0].points, [
    [100, 300],
    [400, 400],
  ]);
  await user.press("Discard");
  await user.press("Revert Bed 1");
  await page.getByRole("dialog").getByText("Restores").waitFor();
  await user.settled();
  assert.notEqual((await server.get("digest")).ground, untouched.ground);
  await user.press("Revert in ground.r32");
  await page.getByText("Took 1 bed out").waitFor();
  await user.settled();
  assert.deepEqual(filesOf(folder), original);
  assert.deepEqual(await server.get("digest"), untouched);
});

test("a disk's place and features show, and mending a disk that cannot be satisfied brings them", async (t) => {
  const { folder, file, text } = writeRecipe();
  const manifest = (height) => `format = 1
id = "vale"
version = "1"
world = "flat"
river = [{ name = "beck", width = 12, sketch = [[40, 200], [512, 200]] }]
hill = [{ name = "knoll", at = [150, 400], radius = 60, height = 20 }]
place = [{ name = "<b>mill", radius = 8, requires = { height = { min = ${height} } } }]
`;
  mkdirSync(join(folder, "vale"));
  writeFileSync(join(folder, "vale/disk.toml"), manifest(900));
  writeFileSync(file, `disks = ["vale"]\n${text}`);
  const { page } = await visit(t, browser, await serve(t, "studio", file));
  await page.getByRole("alert").getByText("<b>mill").waitFor();
  writeFileSync(join(folder, "vale/disk.toml"), manifest(45));
  await page.getByRole("button", { name: /<b>mill.*from disk vale.*asked: at least 45 m/ }).waitFor();
  await page.getByText("A hill from disk vale").waitFor();
  await page.getByText("A river from a disk").click();
  await page.getByText("It comes from a disk.").waitFor();
  assert.equal(await page.getByRole("button", { name: "Delete river" }).count(), 0);
});
