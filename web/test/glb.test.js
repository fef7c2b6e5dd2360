import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { bakeCoast, bakeDryLand, bakeValley, program } from "./worlds.js";

const glbIn = (folder) => readFileSync(join(folder, "water.glb"));
const documentOf = (glb) => JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));

/** The first word of each node's name, so that a test knows what it has validated. */
const kindsIn = (glb) => [...new Set((documentOf(glb).nodes ?? []).map(({ name }) => name.split("_")[0]))].sort();

async function errorsIn(glb) {
  const { issues } = await validator.validateBytes(new Uint8Array(glb), { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity === 0);
}

const valleyFolder = bakeValley();
const valley = glbIn(valleyFolder);

test("a glb with every kind of mesh is valid", async () => {
  assert.deepEqual(kindsIn(valley), ["blocker", "culvert", "curtain", "lod1", "lod2", "spray", "water"]);
  assert.deepEqual(await errorsIn(valley), []);
});

test("the glb of a network and its sea is valid", async () => {
  const folder = bakeCoast();
  const { rivers } = JSON.parse(readFileSync(join(folder, "rivers.json")));
  assert.ok(rivers.some(({ into }) => into.kind === "sea"));
  const glb = glbIn(folder);
  assert.ok(kindsIn(glb).includes("water"));
  assert.deepEqual(await errorsIn(glb), []);
});

test("a flood's glb is valid", async () => {
  execFileSync(program, ["flood", valleyFolder, "--rise", "2", "--pixels", "64", "--out", valleyFolder]);
  const glb = readFileSync(join(valleyFolder, "flood.glb"));
  assert.deepEqual(kindsIn(glb), ["water"]);
  assert.deepEqual(await errorsIn(glb), []);
});

test("a glb with no water is valid", async () => {
  const glb = glbIn(bakeDryLand());
  assert.deepEqual(kindsIn(glb), []);
  assert.deepEqual(await errorsIn(glb), []);
});

test("the validator reads the vertices: one planted NaN is an error", async () => {
  const { meshes, accessors, bufferViews } = documentOf(valley);
  const { bufferView, byteOffset = 0 } = accessors[meshes[0].primitives[0].attributes.POSITION];
  const spoilt = Buffer.from(valley);
  const binary = 28 + valley.readUInt32LE(12);
  spoilt.writeFloatLE(Number.NaN, binary + (bufferViews[bufferView].byteOffset ?? 0) + byteOffset);
  assert.ok((await errorsIn(spoilt)).some(({ code }) => code === "ACCESSOR_INVALID_FLOAT"));
});
