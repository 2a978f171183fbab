import { exec } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { blocksOf, commandsOf, GUIDE, REFERENCE } from "../scripts/doc-pages.js";
import { ENTRIES, readPublicApi } from "../scripts/public-api.js";
import { CLI, folderWith, recut, shortenNotebook } from "./helpers.js";
import { answering, jevServer } from "./runtime/jev-server.js";

const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...GUIDE, ...REFERENCE];
const read = (path) => readFileSync(path, "utf8");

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

/** Pages whose blocks have tests of their own, below or in recipes.test.ts. */
const OWN_CODE = /reference\/(api|api-runtime|runtime)\.md$/;
const OWN_COMMANDS = /reference\/recipes\.md$/;

const commandsIn = (page) => (OWN_COMMANDS.test(page) ? [] : blocksOf(page, "sh").flatMap(commandsOf));
/** A block with no import is a fragment of a notebook's cell. */
const codeIn = (page) => (OWN_CODE.test(page) ? [] : blocksOf(page, "js").filter((code) => code.includes("import ")));

test.each(PAGES.filter((page) => commandsIn(page).length + codeIn(page).length > 0))(
  "the commands and the code of %s run",
  async (page) => {
    const cwd = workplace();
    for (const { line, status } of commandsIn(page))
      await expectExit(status, line, cwd, { JUPYTER_DATA_DIR: join(cwd, "jupyter") });
    for (const code of codeIn(page)) {
      writeFileSync(join(cwd, "example.mjs"), code);
      expect(await expectExit(0, "node example.mjs", cwd)).not.toMatch(/NaN|undefined/);
    }
  },
);

test("the README opens with the real answer of its first command, which is what npm start runs", async () => {
  const [{ line }] = commandsIn("README.md");
  const inOneLine = (text) => text.replace(/\s+/g, " ").trim();
  const shown = inOneLine(blocksOf("README.md", "text")[0].replace("…", ""));
  expect(shown).toMatch(/cutoff.*saves.*risk/);
  expect(inOneLine(await expectExit(0, line, workplace())).slice(0, shown.length)).toBe(shown);
  expect(JSON.parse(read("package.json")).scripts.start).toContain(line.replace("npx recut", "node dist/cli/main.js"));
});

test("the guide has at most 7,000 words", () => {
  expect(GUIDE.flatMap((page) => read(page).match(/\S+/g)).length).toBeLessThanOrEqual(7000);
});

test.each(GUIDE)("%s opens with a question, a command and a picture", (page) => {
  const [opening] = read(page).split(/^## /m);
  for (const part of [/\?/, /\b(npx recut|npm run) /, /^!\[.+\]\(.+\.png\)$/m]) expect(opening).toMatch(part);
});

test("the README links to every page, and a page shows every picture", () => {
  expect([...GUIDE, ...REFERENCE].filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
  const guide = GUIDE.map(read).join("");
  expect(readdirSync("docs/images").filter((name) => !guide.includes(`](images/${name})`))).toEqual([]);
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
  writeFileSync(join(cwd, "example.mjs"), [given, ...blocksOf("docs/reference/runtime.md", "js")].join("\n"));
  const env = { TYPESAFE_API_KEY: "test", TYPESAFE_BASE_URL: baseURL };
  expect(await expectExit(0, "node example.mjs", cwd, env)).toContain("send_invoice");
  const rows = read(join(cwd, "live.jsonl")).trim().split("\n").map(JSON.parse);
  expect(rows.map(({ id, verdict }) => `${id} ${verdict}`).sort()).toEqual(["easy pass", "hard fail"]);
});

const COMMANDS = [...recut("--help").stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);

test.each(COMMANDS)("%s is in the docs, and its example in --help runs", async (name) => {
  expect(read("docs/reference/commands.md")).toContain(`| \`${name} `);
  const cwd = workplace();
  const [, line] = /Example:\n\s+(.*)/.exec(recut([name, "--help"]).stdout);
  await expectExit(0, line, cwd, { JUPYTER_DATA_DIR: join(cwd, "jupyter") });
});

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== "" && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

const STATED = /^(.*); \/\/ (.*)$/gm;
const toThreeDigits = (_, value) => (typeof value === "number" && value % 1 ? Number(value.toPrecision(3)) : value);

test.each(Object.keys(ENTRIES))("every function of %s has an example, which gives what it says", async (entry) => {
  const functions = readPublicApi(entry).exports.filter(({ isValue }) => isValue);
  const lacking = functions.filter(({ name, comment, example }) => !comment || !example?.includes(name));
  expect(lacking.map(({ name }) => name)).toEqual([]);

  // Each example is a module, and all run in one process. A line that states a value records what it gave.
  const cwd = workplace();
  const imports = `import { ${functions.map(({ name }) => name).join(", ")} } from "${entry}";`;
  for (const { name, example } of functions) {
    const recording = example.replace(STATED, "given.push($1);");
    writeFileSync(join(cwd, `${name}.mjs`), `${imports}\nexport const given = [];\n${recording}`);
  }
  const main = `import { writeFileSync } from "node:fs";
    const all = {};
    for (const name of process.argv.slice(2)) all[name] = (await import("./" + name + ".mjs")).given;
    writeFileSync("given.json", JSON.stringify(all));`;
  writeFileSync(join(cwd, "main.mjs"), main);
  const { baseURL } = await jevServer(answering(() => ({ type: "noul", noul: 0.99 })));
  const env = { TYPESAFE_API_KEY: "test", TYPESAFE_BASE_URL: baseURL };
  await expectExit(0, `node main.mjs ${functions.map(({ name }) => name).join(" ")}`, cwd, env);

  const stated = functions.map(({ name, example }) => [
    name,
    [...example.matchAll(STATED)].map(([, , value]) => JSON.parse(value)),
  ]);
  expect(JSON.parse(read(join(cwd, "given.json")), toThreeDigits)).toEqual(Object.fromEntries(stated));
});
