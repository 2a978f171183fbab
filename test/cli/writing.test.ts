import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { holdsUsersData } from "../../src/io/files/users-data.js";
import { CLI, folderWith, jsonl, recut, runsOf } from "../helpers.js";

const rows = [1, 2, 3].map((id) => ({ id, answer: "a", verdict: "pass", probability: 0.99 }));
const FILES = { "a.jsonl": rows, "bar.yaml": "criteria:\n  - minCompared: 100\n" };
const read = (folder, name) => readFileSync(join(folder, name), "utf8");

function shell(line, cwd) {
  const script = `recut() { "${process.execPath}" "${CLI}" "$@"; }; ${line}`;
  return spawnSync("bash", ["-c", script], { cwd, encoding: "utf8" });
}

// `ulimit -f` counts kilobytes, and cuts a write short as a full disk does.
describe("on a full disk", () => {
  test("no output is replaced, though the first would fit", () => {
    const folder = folderWith({ ...FILES, "tally.csv": "old", "report.html": "old" });
    const { status, stderr } = shell(
      "ulimit -f 2; recut tally a.jsonl a.jsonl --out tally.csv --html report.html",
      folder,
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot write report.html")]);
    expect([read(folder, "tally.csv"), read(folder, "report.html")]).toEqual(["old", "old"]);
    expect(readdirSync(folder)).toHaveLength(4);
  });

  test("register leaves the good lock", () => {
    const folder = folderWith(FILES);
    recut("register bar.yaml", folder);
    const lock = read(folder, "bar.yaml.lock");
    const { status } = shell(
      `ulimit -f 1; recut register bar.yaml --seen a.jsonl --reason ${"x".repeat(2000)}`,
      folder,
    );
    expect([status, read(folder, "bar.yaml.lock"), readdirSync(folder).length]).toEqual([2, lock, 3]);
  });

  test.each(["review a.jsonl a.jsonl --bar bar.yaml --json", "--help"])("%s, cut short, exits 2", (line) => {
    const { status, stderr } = shell(`ulimit -f 1; recut ${line} > out`, folderWith(FILES));
    expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot write standard output")]);
  });

  test.runIf(existsSync("/dev/full")).each(["> /dev/full", "> /dev/full 2>&1", "--junit /dev/full"])(
    "a failed review with %s exits 2",
    (output) => {
      expect(shell(`recut review a.jsonl a.jsonl --bar bar.yaml ${output}`, folderWith(FILES)).status).toBe(2);
    },
  );
});

test("an output goes through a link, and keeps its mode", () => {
  const folder = folderWith({ ...FILES, "kept/out.csv": "old" });
  chmodSync(join(folder, "kept/out.csv"), 0o660);
  symlinkSync("kept/out.csv", join(folder, "link.csv"));
  expect(recut("compare a.jsonl a.jsonl --csv link.csv", folder).status).toBe(0);
  expect(read(folder, "kept/out.csv")).toContain("agreement");
  expect(statSync(join(folder, "kept/out.csv")).mode & 0o777).toBe(0o660);
});

test.each([
  ["recut compare a.jsonl shards --csv shards/0.jsonl", "shards/0.jsonl"],
  ["recut compare a.jsonl shards --markdown shards/notes.md", "shards/notes.md"],
  ["recut compare a.jsonl shards --csv shards/new/1.csv", "shards/new"],
  ["ln -s shards link; recut compare a.jsonl shards --csv link/1.csv", "shards/1.csv"],
  ["mkdir links; ln -s ../a.jsonl links; recut describe links --csv a.jsonl", "a.jsonl"],
  ["recut sample a.jsonl shards --out shards/labels.csv", "shards/labels.csv"],
  ["recut describe - --csv a.jsonl < a.jsonl", "a.jsonl"],
  ["recut register bar.yaml --seen a.jsonl --html a.jsonl", "a.jsonl"],
  ["recut register bar.yaml --seen shards --html shards/0.jsonl", "bar.yaml.lock"],
  ["recut compare a.jsonl a.jsonl --questions labels.csv --csv labels.seal.json", "labels.seal.json"],
  ["recut sample a.jsonl a.jsonl --html sample.seal.json", "sample.csv"],
  ["recut init a.jsonl a.jsonl --out new --html new/study.yaml", "new"],
])("%s is refused, and leaves %s as it was", (line, name) => {
  const others = { "labels.csv": "id,truth\n1,pass\n", "labels.seal.json": "{}", "shards/notes.md": "mine" };
  const folder = folderWith({ ...FILES, ...others, "shards/0.jsonl": rows });
  const look = () => existsSync(join(folder, name)) && read(folder, name);
  const before = look();
  const { status, stderr } = shell(line, folder);
  expect([status, stderr, look()]).toEqual([2, expect.stringContaining("input"), before]);
});

test("a new report that no run would read may go into an input folder", () => {
  expect(recut("describe shards --markdown shards/new.md", folderWith({ "shards/0.jsonl": rows })).status).toBe(0);
});

test("several register at once lose no entry", async () => {
  const runs = Object.fromEntries([0, 1, 2, 3, 4, 5].map((id) => [`${id}.jsonl`, [{ id }]]));
  const cwd = folderWith({ ...FILES, ...runs });
  const register = (run) =>
    promisify(execFile)(process.execPath, [CLI, "register", "bar.yaml", "--seen", run], { cwd });
  await Promise.all(Object.keys(runs).map(register));
  const { entries } = JSON.parse(read(cwd, "bar.yaml.lock"));
  expect(entries.map(({ seen }) => seen[0].name).sort()).toEqual(Object.keys(runs));
});

test("the marker of a killed register is cleared away", () => {
  const marker = `.bar.yaml.lock.busy.${encodeURIComponent(hostname())}.${recut("--version").pid}.0`;
  const folder = folderWith({ ...FILES, [marker]: "" });
  expect([recut("register bar.yaml", folder).status, readdirSync(folder)]).toEqual([
    0,
    expect.not.arrayContaining([marker]),
  ]);
});

describe("a file that holds a run", () => {
  const table = "id,verdict\n1,pass\n2,fail\n";

  test.each([
    "compare --csv run.csv a.jsonl",
    "compare --html run.csv a.jsonl",
    "compare --markdown run.csv a.jsonl",
    "review --junit run.csv a.jsonl a.jsonl --bar bar.yaml",
    "tally --out run.csv a.jsonl a.jsonl",
    "choose --csv run.csv a.jsonl a.jsonl",
    "register bar.yaml --html run.csv",
    "init a.jsonl a.jsonl --out new --markdown run.csv",
    `traces --keep-list run.csv ${resolve("data/traces.jsonl")}`,
    `notebook --html run.csv ${resolve("notebooks/03-recut.ipynb")}`,
  ])("is not replaced by %s", (line) => {
    const folder = folderWith({ ...FILES, "run.csv": table });
    const { status, stderr } = recut(line, folder);
    expect([status, stderr]).toEqual([2, expect.stringContaining("holds a run")]);
    expect([read(folder, "run.csv"), readdirSync(folder).length]).toEqual([table, 3]);
  });

  test("is not replaced through a link", () => {
    const folder = folderWith({ ...FILES, "run.csv": `A title\n${table}` });
    symlinkSync("run.csv", join(folder, "report.md"));
    expect(recut("describe a.jsonl --markdown report.md", folder).status).toBe(2);
  });

  const commands = [...recut("--help").stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);

  test.each(commands.filter((name) => !["lab", "notebook", "kernel"].includes(name)))(
    "is not what %s writes",
    async (name) => {
      const help = recut([name, "--help"]).stdout;
      const flags = ["csv", "markdown", "junit", "keep-list"].filter((flag) => help.includes(`--${flag} <`));
      const folder = folderWith();
      for (const name of ["data", "examples"]) cpSync(name, join(folder, name), { recursive: true });
      const line = `${/Example:\n\s+(.*)/.exec(help)[1]} ${flags.map((flag) => `--${flag} ${flag}.out`).join(" ")}`;
      expect(shell(`${line} --json > json.out`, folder).status).toBe(0);
      for (const flag of [...flags, "json"])
        expect(await holdsUsersData(join(folder, `${flag}.out`)), flag).toBe(false);
    },
  );

  test.each(["tally a.jsonl a.jsonl --out t.jsonl --html t", "requests r.jsonl s.jsonl --csv t.csv"])(
    "does not stop %s from being repeated",
    (line) => {
      const folder = folderWith({
        ...FILES,
        "r.jsonl": [{ id: 1, request: "a" }],
        "s.jsonl": [{ id: 1, request: "b" }],
      });
      const [first, second] = [recut(line, folder), recut(line, folder)];
      expect([second.status, second.stderr]).toEqual([first.status, expect.stringContaining("Wrote t.")]);
    },
  );
});

test.each([
  "--markdown /dev/stdout >> summary.md",
  "--markdown /dev/fd/1 >> summary.md",
  "--markdown /dev/stderr 2>> summary.md",
  "--markdown /dev/fd/3 3>> summary.md",
  "--markdown summary.md >> summary.md",
  "--markdown /dev/stdout --csv /dev/stderr >> summary.md 2>&1",
  "--markdown /dev/stdout | cat >> summary.md",
])("%s adds to what the file held", (output) => {
  const folder = folderWith({ ...FILES, "summary.md": "earlier\n" });
  expect(shell(`{ recut describe a.jsonl ${output}; } && echo later >> summary.md`, folder).status).toBe(0);
  expect(read(folder, "summary.md")).toMatch(/^earlier\n# .*\nlater\n$/s);
});

describe.each([
  ["choose ref.jsonl cheap.jsonl --max-flipped 0.05 --out new.yaml", "new.yaml"],
  ["sample ref.jsonl cheap.jsonl --out new.csv", "new.csv"],
  ["init ref.jsonl cheap.jsonl", "study.yaml"],
])("%s", (line, own) => {
  const { reference, candidate } = runsOf(
    [200, "pass", { verdict: "pass", probability: 0.99 }],
    [200, "fail", { verdict: "fail", probability: 0.98 }],
    [20, "fail", { verdict: "pass", probability: 0.6 }],
  );
  const full = existsSync("/dev/full") ? ["--markdown /dev/full", "> /dev/full"] : [];

  test.each(["--markdown ref.jsonl/report.md", ...full])("leaves nothing where %s fails, and runs again", (output) => {
    const folder = folderWith({ "ref.jsonl": reference, "cheap.jsonl": candidate });
    expect([shell(`recut ${line} ${output}`, folder).status, readdirSync(folder).length]).toEqual([2, 2]);
    expect([recut(line, folder).status, existsSync(join(folder, own))]).toEqual([0, true]);
  });
});

test.each(["SIGTERM", "SIGINT", "SIGHUP"])("%s leaves no draft, and no copy of a pipe", async (signal) => {
  const [cwd, temporary] = [folderWith({ "old.md": "old" }), folderWith()];
  // Nobody reads this pipe, so the command waits with its other output drafted.
  spawnSync("mkfifo", ["unread"], { cwd });
  const child = spawn(process.execPath, [CLI, "describe", "-", "--markdown", "old.md", "--csv", "unread"], {
    cwd,
    env: { ...process.env, TMPDIR: temporary },
  });
  onTestFinished(() => child.kill("SIGKILL"));
  child.stdin.end(jsonl(rows));
  await expect.poll(() => readdirSync(cwd).length, { timeout: 30_000 }).toBe(3);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect([readdirSync(cwd), readdirSync(temporary), read(cwd, "old.md")]).toEqual([["old.md", "unread"], [], "old"]);
});
