import { parseArgs } from "node:util";
import { type FeatureKind, featureKinds } from "../bake/features";
import type { Point, Point3 } from "../bake/records";
import { looks } from "../scene/view";
import { InputError, type Shot } from "./shot";

export const usage = `Usage: scripts/render DIR --out FOLDER [OPTION...] [VIEW [OPTION...]]...
       scripts/render DIR --list

Draws a baked folder, one PNG for each view; with no view, the whole map.
An option holds for the view before it, or for all if it comes before the first.

Views
  --at X,Y[,Z]         A map point
  --feature KIND[:N]   ${featureKinds.join(", ")}; N counts from 0, the largest

Options
  --distance METRES    From the camera to the point
  --bearing DEGREES    The way that the camera faces, clockwise from north
  --turn DEGREES       Added to the bearing
  --pitch DEGREES      How far it looks down, up to 90
  --look LOOK          ${looks.join(", ")}
  --wireframe          Draws the edges of the triangles too
  --lod N              A lower level of detail of the surface
  --size WIDTHxHEIGHT  In pixels; 960x540 by default
  --time SECONDS       Moves the water on
  --sun DEGREES        The sun's bearing
  --name NAME          The file's name, less .png

Write a negative value with an equals sign: --at=-40,15`;

/** A picture whose feature, if it has one, is not yet looked up. */
export interface Request extends Shot {
  feature?: { kind: FeatureKind; index: number };
  turn: number;
  name?: string;
}

export interface Command {
  folder: string;
  out?: string;
  list: boolean;
  requests: Request[];
}

function numberIn(text: string, low: number, high: number, whole = false): number {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (value >= low && value <= high && (!whole || Number.isInteger(value))) return value;
  throw new InputError(`"${text}" is not a ${whole ? "whole " : ""}number from ${low} to ${high}.`);
}

function oneOf<Word extends string>(text: string, words: readonly Word[]): Word {
  const word = words.find((each) => each === text);
  if (!word) throw new InputError(`"${text}" is unknown. Use one of ${words.join(", ")}.`);
  return word;
}

function split(text: string, by: string, counts: number[], form: string): string[] {
  const parts = text.split(by);
  if (!counts.includes(parts.length)) throw new InputError(`"${text}" is not of the form ${form}.`);
  return parts;
}

const angle = (text: string) => numberIn(text, -360, 360);

/** What each option of a view changes. */
const changes: Record<string, (text: string, before: Request) => Partial<Request>> = {
  at: (text, { view }) => {
    const at = split(text, ",", [2, 3], "X,Y or X,Y,Z").map((part) => numberIn(part, -1e9, 1e9)) as Point | Point3;
    return { view: { distance: 60, bearing: 0, pitch: 30, ...view, at } };
  },
  feature: (text) => {
    const [kind, index = "0"] = split(text, ":", [1, 2], "KIND or KIND:N");
    return { feature: { kind: oneOf(kind, featureKinds), index: numberIn(index, 0, 1e9, true) } };
  },
  distance: (text, { view }) => ({ view: { ...view, distance: numberIn(text, 0.1, 1e7) } }),
  bearing: (text, { view }) => ({ view: { ...view, bearing: angle(text) } }),
  pitch: (text, { view }) => ({ view: { ...view, pitch: numberIn(text, -89, 90) } }),
  turn: (text) => ({ turn: angle(text) }),
  look: (text, { style }) => ({ style: { ...style, look: oneOf(text, looks) } }),
  wireframe: (_, { style }) => ({ style: { ...style, wireframe: true } }),
  lod: (text, { style }) => ({ style: { ...style, lod: numberIn(text, 0, 4, true) } }),
  size: (text) => {
    const [width, height] = split(text, "x", [2], "WIDTHxHEIGHT").map((part) => numberIn(part, 16, 4096, true));
    return { size: [width, height] };
  },
  time: (text) => ({ seconds: numberIn(text, 0, 3600) }),
  sun: (text) => ({ sun: angle(text) }),
  name: (name) => {
    if (!/^[^/\\]+$/.test(name)) throw new InputError(`"${name}" is not a file's name. Give the folder with --out.`);
    return { name };
  },
};

function parsed(args: string[]) {
  const flags = ["wireframe", "list", "help"];
  const options = Object.fromEntries(
    [...Object.keys(changes), "out", ...flags].map((name) => [
      name,
      { type: flags.includes(name) ? "boolean" : "string" } as const,
    ]),
  );
  try {
    return parseArgs({ args, options, allowPositionals: true, tokens: true });
  } catch (error) {
    throw new InputError(`${(error as Error).message}\nSee --help.`);
  }
}

/** Gives nothing if help was asked for. */
export function parseCommand(args: string[]): Command | undefined {
  const { values, positionals, tokens } = parsed(args);
  if (values.help) return undefined;
  if (positionals.length !== 1) throw new InputError("Name one baked folder. See --help.");

  const style = { look: "shaded", wireframe: false, lod: 0 } as const;
  const shared: Request = { view: {}, style, size: [960, 540], seconds: 0, turn: 0 };
  const requests: Request[] = [];
  for (const token of tokens) {
    if (token.kind !== "option" || !(token.name in changes)) continue;
    if (token.name === "at" || token.name === "feature") requests.push({ ...shared });
    const request = requests.at(-1) ?? shared;
    try {
      Object.assign(request, changes[token.name](token.value ?? "", request));
    } catch (error) {
      throw new InputError(`--${token.name}: ${(error as Error).message}`);
    }
  }
  return {
    folder: positionals[0],
    out: values.out as string | undefined,
    list: values.list === true,
    requests: requests.length > 0 ? requests : [shared],
  };
}
