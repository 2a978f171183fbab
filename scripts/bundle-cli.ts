import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { TOPICS, type Usage } from "../src/command/command.js";

/** A path under `src/` as the bundles in `dist/cli/` reach its built file. */
function fromBundles(source: string): string {
  return `../${relative("src", source).replaceAll(sep, "/").replace(/\.ts$/, ".js")}`;
}

/** A path as esbuild's list of inputs has it. */
function toInput(path: string): string {
  return relative(".", path).replaceAll(sep, "/");
}

/** A module finds the files beside it by its own URL, which it must keep inside a bundle. */
function readSource(path: string): string {
  return readFileSync(path, "utf8").replaceAll(
    "import.meta.url",
    `new URL("${fromBundles(path)}", import.meta.url).href`,
  );
}

const keepingOwnUrls: Plugin = {
  name: "keeping-own-urls",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: readSource(path), loader: "ts" }));
  },
};

function leavingOut(modules: readonly string[]): Plugin {
  return {
    name: "leaving-out",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
        const built = fromBundles(join(resolveDir, path));
        return modules.some((module) => built === `../${module}.js`) ? { path: built, external: true } : undefined;
      });
    },
  };
}

/**
 * esbuild makes a chunk of the modules that the same entries reach, which gave `compare` over eighty. Where every entry
 * first imports all that `compare` needs, those modules are one chunk.
 */
function sharingCore(core: readonly string[], entries: ReadonlySet<string>): Plugin {
  return {
    name: "sharing-core",
    setup(bundler) {
      bundler.onResolve({ filter: /^core$/ }, () => ({ path: "core", namespace: "core" }));
      bundler.onLoad({ filter: /^core$/, namespace: "core" }, () => ({
        contents: core.map((path) => `import "./${path}";`).join("\n"),
        resolveDir: ".",
      }));
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        entries.has(toInput(path)) && !core.includes(toInput(path))
          ? { contents: readSource(path).replace(/^(#!.*\n)?/, '$1import "core";\n'), loader: "ts" }
          : undefined,
      );
    },
  };
}

/** All that some modules import at once, and not on demand. */
function listImports(roots: readonly string[], { inputs }: Metafile): string[] {
  const reached = new Set(roots);
  // A set visits what is added to it during the loop.
  for (const path of reached)
    for (const { path: imported, kind, external } of inputs[path]?.imports ?? [])
      if (kind === "import-statement" && !external) reached.add(imported);
  return [...reached].filter((path) => !roots.includes(path));
}

/** Node takes longer to open 150 small modules than `compare` takes on the sample, so the command line is a few large ones. */
export async function bundleCli(alreadyBundled: readonly string[]): Promise<void> {
  rmSync("dist/cli", { recursive: true });
  const all: Usage[] = Object.values(await import(pathToFileURL("dist/results/commands.js").href));
  const commands = Object.keys(TOPICS).flatMap((topic) => all.filter((command) => command.topic === topic));
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" });
  const findCommand = (name: string): string =>
    toInput(join("src", sources.find((path) => path.endsWith(join("commands", name, "command.ts"))) as string));
  const main = "src/cli/main.ts";
  const entryPoints = [
    { in: main, out: "main" },
    ...commands.map(({ name }) => ({ in: findCommand(name), out: `recut-${name}` })),
  ];
  const plugins = [keepingOwnUrls, leavingOut(alreadyBundled)];
  const options: BuildOptions = {
    outdir: "dist/cli",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    plugins,
  };
  const { metafile } = await build({ ...options, entryPoints, write: false, metafile: true });
  const core = listImports([main, findCommand("compare")], metafile);
  const entries = new Set(Object.values(metafile.outputs).flatMap(({ entryPoint }) => entryPoint ?? []));
  await build({ ...options, entryPoints, plugins: [sharingCore(core, entries), ...plugins] });
  await build({ ...options, entryPoints: ["src/grading/read/worker.ts"], chunkNames: "worker-[hash]" });
  writeFileSync("dist/cli/commands.json", JSON.stringify(commands.map((command) => ({ ...command, options: {} }))));
  chmodSync("dist/cli/main.js", 0o755);
}
