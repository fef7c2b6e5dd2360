// Usage: node scripts/tidy.mjs BUILD_FOLDER FILE.cpp...
//
// Runs clang-tidy. Most of its time on a file goes on parsing headers, so a folder's files are checked as one, as they
// are compiled. Their text is joined, not included, since some checks look only at the main file.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const [build, ...paths] = process.argv.slice(2);
const commands = new Map(
  JSON.parse(readFileSync(join(build, "compile_commands.json"), "utf8")).map(({ file, command }) => [file, command]),
);

/** The files of each folder that have the same flags, the longest first. */
function grouped(files) {
  const groups = new Map();
  for (const path of files) {
    const key = `${dirname(path)} ${commands.get(path)?.split(" -o ")[0] ?? path}`;
    // After an #undef, readability-duplicate-include starts afresh.
    const text = `${readFileSync(path, "utf8")}#undef HEADWATER_NEXT_FILE\n`;
    groups.set(key, [...(groups.get(key) ?? []), { path, text, lines: text.split("\n").length - 1 }]);
  }
  const size = (group) => group.reduce((sum, { lines }) => sum + lines, 0);
  // A file that includes itself for each instruction set cannot be the one that the joined text stands in for.
  const repeats = ({ text }) => Number(text.includes("HWY_TARGET_INCLUDE"));
  for (const group of groups.values()) group.sort((a, b) => repeats(a) - repeats(b));
  return [...groups.values()].sort((a, b) => size(b) - size(a));
}

/** The file and line that a line of the joined text came from. */
function placeOf([first, ...rest], line) {
  return line <= first.lines || rest.length === 0 ? `${first.path}:${line}` : placeOf(rest, line - first.lines);
}

function tidy(...args) {
  const all = ["-p", build, "--quiet", "--extra-arg=-fno-caret-diagnostics", ...args];
  return new Promise((done) =>
    execFile("clang-tidy-22", all, { maxBuffer: Infinity }, (error, out, err) =>
      done({ passed: !error, output: out + err || (error?.message ?? "") }),
    ),
  );
}

/** The joined text stands in for the group's first file, and so gets its flags. */
async function tidyTogether(group) {
  const scratch = mkdtempSync(join(tmpdir(), "headwater-tidy-"));
  const [joined, overlay] = [join(scratch, "joined.cpp"), join(scratch, "overlay.json")];
  writeFileSync(joined, group.map(({ text }) => text).join(""));
  const roots = [{ type: "file", name: group[0].path, "external-contents": joined }];
  writeFileSync(overlay, JSON.stringify({ version: 0, "use-external-names": false, roots }));
  const { passed, output } = await tidy(`--vfsoverlay=${overlay}`, group[0].path);
  rmSync(scratch, { recursive: true });
  const placed = (whole, path, line) => (path === group[0].path ? placeOf(group, Number(line)) : whole);
  return { passed, output: output.replace(/^(.+?):(\d+)/gm, placed) };
}

const queue = grouped(paths.map((path) => resolve(path)));
console.log(`clang-tidy: ${paths.length} files in ${queue.length} groups`);

async function work() {
  for (let group = queue.shift(); group; group = queue.shift()) {
    const { passed, output } = await tidyTogether(group);
    if (!passed) {
      process.stdout.write(output);
      process.exitCode = 1;
    }
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
