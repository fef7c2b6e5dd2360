// Usage: node scripts/tidy.mjs BUILD_FOLDER FILE.cpp...
//
// Runs clang-tidy. Most of its time on a file goes on the system's headers, so files are checked in groups that
// share that cost. A group is the files' text joined together, not included, since some checks look only at the main
// file. A group can only pass its files: if it has a finding, they are checked alone, and that decides.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";

const mostInGroup = 16;

const [build, ...paths] = process.argv.slice(2);
const commands = new Map(
  JSON.parse(readFileSync(join(build, "compile_commands.json"), "utf8")).map(({ file, command }) => [file, command]),
);

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Finds a file's private names by where clang-format puts them: at the margin of an unnamed namespace. */
function read(path) {
  const text = readFileSync(path, "utf8");
  const code = text.replace(/"(?:\\.|[^"\\\n])*"|\/\/.*|^#include.*/gm, "");
  const unnamed = captures(code, /^namespace \{$(.*?)^\} $/gms).join("\n");
  // TEST(…) and `using testing::Name;` declare nothing that could clash.
  const heads = captures(
    unnamed,
    /^(?![A-Z_]+\(|using \w+::)(?:template <.*?>\s+)?([\w[][^\n]*?\w(?:\(| =| ?\{| :|;))/gm,
  );
  const declared = heads.map((head) => /(\w+)\W+$/.exec(head)[1]);
  const words = new Set(captures(code, /(?<![.\w]|->|std::)(\w+)/g));
  const calls = new Set([...captures(code, /(?<![.\w]|->|std::)(\w+)[(<]/g), ...declared]);
  const flags = commands.get(resolve(path))?.split(" -o ")[0] ?? path;
  return {
    path,
    text,
    // Macros and using-directives reach the files that follow.
    setting: [flags, ...captures(code, /^(#define .*|using namespace .*)/gm)].join("\n"),
    declared: declared.map((name, index) => ({ name, isFunction: heads[index].endsWith("(") })),
    uses: ({ name, isFunction }) => (isFunction ? calls : words).has(name),
  };
}

/** Files may share a group if neither one's private names can change the meaning of the other. */
function grouped(files) {
  const agree = (a, b) => a.setting === b.setting && !a.declared.some(b.uses) && !b.declared.some(a.uses);
  const groups = [];
  for (const file of files) {
    const group = groups.find((each) => each.length < mostInGroup && each.every((other) => agree(file, other)));
    if (group) group.push(file);
    else groups.push([file]);
  }
  return groups.sort((a, b) => b.length - a.length);
}

function tidy(...args) {
  const all = ["-p", build, "--quiet", "--extra-arg=-fno-caret-diagnostics", ...args];
  return new Promise((done) =>
    execFile("clang-tidy-19", all, { maxBuffer: Infinity }, (error, out, err) =>
      done({ passed: !error, output: out + err || (error?.message ?? "") }),
    ),
  );
}

/** The joined text stands in for the group's first file, and so gets its flags. */
async function tidyTogether(group) {
  const scratch = mkdtempSync(join(tmpdir(), "headwater-tidy-"));
  const [joined, overlay] = [join(scratch, "joined.cpp"), join(scratch, "overlay.json")];
  // After an #undef, readability-duplicate-include starts afresh.
  writeFileSync(joined, group.map(({ text }) => text).join("#undef HEADWATER_NEXT_FILE\n"));
  const roots = [{ type: "file", name: resolve(group[0].path), "external-contents": joined }];
  writeFileSync(overlay, JSON.stringify({ version: 0, "use-external-names": false, roots }));
  const result = await tidy(`--vfsoverlay=${overlay}`, group[0].path);
  rmSync(scratch, { recursive: true });
  return result;
}

const queue = grouped(paths.map(read));
console.log(`clang-tidy: ${paths.length} files in ${queue.length} groups`);

async function work() {
  for (let group = queue.shift(); group; group = queue.shift()) {
    const { passed, output } = await (group.length > 1 ? tidyTogether(group) : tidy(group[0].path));
    if (passed) continue;
    if (group.length > 1) {
      console.log(`Checking ${group.length} files alone, after: ${/error: (.*)/.exec(output)?.[1] ?? output}`);
      queue.unshift(...group.map((file) => [file]));
    } else {
      process.stdout.write(output);
      process.exitCode = 1;
    }
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
