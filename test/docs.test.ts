import { exec } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import * as library from "../src/index.js";
import * as runtime from "../src/runtime/index.js";
import { CLI, folderWith, recut, shortenNotebook } from "./helpers.js";
import { answering, jevServer } from "./runtime/jev-server.js";

const PAGES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
const read = (path) => readFileSync(path, "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** A copy of what a user has, so that no example writes to the checkout. */
function workplace() {
  const folder = folderWith();
  for (const name of ["data", "examples", "notebooks"]) cpSync(name, join(folder, name), { recursive: true });
  shortenNotebook(join(folder, "notebooks/03-recut.ipynb"), 1);
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  return folder;
}

function run(line, cwd, env = {}) {
  const command = line.replace(/^(npx )?recut/, `"${process.execPath}" "${CLI}"`);
  return new Promise((done) =>
    exec(command, { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      done({ line, status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

async function expectExit(status, ...how) {
  const outcome = await run(...how);
  expect(outcome.status, `${outcome.line}\n${outcome.stderr}`).toBe(status);
  return outcome.stdout;
}

test.each(PAGES.filter((page) => read(page).includes("\nnpx recut")))("the commands of %s run", async (page) => {
  const cwd = workplace();
  for (const line of blocks(page, "sh").join("").trim().split("\n"))
    await expectExit(Number(/# exits (\d)/.exec(line)?.[1] ?? 0), line, cwd);
});

test.each(["README.md", "docs/library.md"])("the code of %s runs", async (page) => {
  const cwd = workplace();
  for (const code of blocks(page, "js")) {
    writeFileSync(join(cwd, "example.mjs"), code);
    expect(await expectExit(0, "node example.mjs", cwd)).not.toMatch(/NaN|undefined/);
  }
});

test("the runtime's examples run", async () => {
  const { baseURL } = await jevServer(
    answering((state) => ({ type: "noul", noul: state.answer === "hard" ? 0.6 : 0.99 })),
  );
  const cwd = workplace();
  const given = `
    const items = ["easy", "hard"].map((answer) => ({ id: answer, category: "recall", answer }));
    const askReference = async () => ({ verdict: "fail" });
    const [task, skills, toolResult, tools] = ["Refund", [{ name: "returns" }], { id: 1 }, [{ name: "send_invoice" }]];`;
  writeFileSync(join(cwd, "example.mjs"), [given, ...blocks("docs/runtime.md", "js")].join("\n"));
  const env = { TYPESAFE_API_KEY: "test", TYPESAFE_BASE_URL: baseURL };
  expect(await expectExit(0, "node example.mjs", cwd, env)).toContain("send_invoice");
  const rows = read(join(cwd, "live.jsonl")).trim().split("\n").map(JSON.parse);
  expect(rows.map(({ id, verdict }) => `${id} ${verdict}`).sort()).toEqual(["easy pass", "hard fail"]);
});

const COMMANDS = [...recut("--help").stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);

test.each(COMMANDS)("%s is in the docs, and its example in --help runs", async (name) => {
  expect(read("docs/commands.md")).toContain(`| \`${name} `);
  const cwd = workplace();
  const [, line] = /Example:\n\s+(.*)/.exec(recut([name, "--help"]).stdout);
  await expectExit(0, line, cwd, { JUPYTER_DATA_DIR: join(cwd, "jupyter") });
});

test("every export is in the docs", () => {
  expect(Object.keys(library).filter((name) => !read("docs/library.md").includes(name))).toEqual([]);
  expect(Object.keys(runtime).filter((name) => !read("docs/runtime.md").includes(name))).toEqual([]);
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    const heading = new RegExp(`^#+ ${anchor.replaceAll("-", "\\W+")}$`, "im");
    return !existsSync(target) || (anchor !== "" && !heading.test(read(target)));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("every public statistic has an example, and its example gives what it says", () => {
  const sources = readdirSync("src/stats").map((name) => read(join("src/stats", name)));
  const examples = [...sources.join("").matchAll(/@example\n \* ((\w+)\(.*); \/\/ (.*)/g)];
  const exported = [...read("src/index.ts").matchAll(/export \{ (.*) \} from "\.\/stats/g)].flatMap(([, names]) =>
    names.split(", ").filter((name) => !name.startsWith("type ")),
  );
  expect(examples.map(([, , name]) => name).sort()).toEqual(exported.sort());
  for (const [, call, name, stated] of examples) {
    const given = [new Function(name, `return ${call}`)({ ...library }[name])].flat();
    expect(given.map((value) => Number(value.toPrecision(3)))).toEqual([JSON.parse(stated)].flat());
  }
});
