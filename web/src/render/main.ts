import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Feature, type FeatureKind, featureKinds, findFeatures } from "../bake/features";
import type { Solution, WaterRecords } from "../bake/records";
import { parseCommand, type Request, usage } from "./arguments";
import { pageFiles, withBake } from "./browser";
import { InputError, type Shot } from "./shot";

type Features = (kind: FeatureKind) => Feature[];

async function readJson<T>(file: string): Promise<T> {
  try {
    return JSON.parse(await readFile(file, "utf8"));
  } catch (error) {
    throw new InputError(`${file} could not be read (${(error as Error).message}). Bake again.`);
  }
}

async function featuresIn(folder: string): Promise<Features> {
  const missing = pageFiles.find((name) => !existsSync(join(folder, name)));
  if (missing) throw new InputError(`${join(folder, missing)} is missing. Name the folder of a full bake.`);
  const solution = await readJson<Solution>(join(folder, "rivers.json"));
  const records = await readJson<WaterRecords>(join(folder, "water.json"));
  return (kind) => findFeatures(kind, solution, records);
}

function list(features: Features): void {
  for (const kind of featureKinds) {
    for (const [index, { view, size, river }] of features(kind).entries()) {
      const at = view.at.map((value) => value.toFixed(1)).join(",");
      console.log(`${kind}:${index}\t${at}\t${size.toFixed(1)} m\t${JSON.stringify(river)}`);
    }
  }
}

function shotOf(request: Request, features: Features): Shot {
  let { view } = request;
  if (request.feature) {
    const { kind, index } = request.feature;
    const found = features(kind);
    if (index >= found.length) {
      throw new InputError(`--feature ${kind}:${index}: this bake has ${found.length} of that kind. See --list.`);
    }
    view = { ...found[index].view, ...view };
  }
  return { ...request, view: { ...view, bearing: (view.bearing ?? 0) + request.turn } };
}

/** A name that is taken gets a number. */
function fileNames(requests: Request[]): string[] {
  const names = new Set<string>();
  for (const { name, feature, view, style } of requests) {
    const place = feature ? [feature.kind, feature.index] : view.at ? ["at", ...view.at] : ["map"];
    const marks = [style.look !== "shaded" && style.look, style.wireframe && "wire", style.lod && `lod${style.lod}`];
    const stem = name ?? [...place, ...marks.filter(Boolean)].join("-");
    let free = stem;
    for (let count = 2; names.has(free); count++) free = `${stem}-${count}`;
    names.add(free);
  }
  return [...names].map((name) => `${name}.png`);
}

async function run(args: string[]): Promise<void> {
  const command = parseCommand(args);
  if (!command) return console.log(usage);
  const { folder, out, requests } = command;
  const features = await featuresIn(folder);
  if (command.list) return list(features);
  if (!out) throw new InputError("Name a folder for the pictures with --out.");

  const shots = requests.map((request) => shotOf(request, features));
  await withBake(folder, async (develop) => {
    for (const [index, name] of fileNames(requests).entries()) {
      const picture = await develop(shots[index]);
      const file = join(out, name);
      await mkdir(out, { recursive: true });
      await writeFile(`${file}.part`, picture);
      await rename(`${file}.part`, file);
      console.log(file);
    }
  });
}

run(process.argv.slice(2)).catch((error: Error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = error instanceof InputError ? 2 : 1;
});
