import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import { TOPICS, type Usage } from "../src/command/command.js";

/** A path under `src/` as the bundles in `dist/cli/` reach its built file. */
function fromBundles(source: string): string {
  return `../${relative("src", source).replaceAll(sep, "/").replace(/\.ts$/, ".js")}`;
}

/** A module finds the files beside it by its own URL, which it must keep inside a bundle. */
const keepingOwnUrls: Plugin = {
  name: "keeping-own-urls",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const ownUrl = `new URL("${fromBundles(path)}", import.meta.url).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", ownUrl), loader: "ts" };
    });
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

/** Node takes longer to open 150 small modules than `compare` takes on the sample, so the command line is a few large ones. */
export async function bundleCli(alreadyBundled: readonly string[]): Promise<void> {
  rmSync("dist/cli", { recursive: true });
  const all: Usage[] = Object.values(await import(pathToFileURL("dist/results/commands.js").href));
  const commands = Object.keys(TOPICS).flatMap((topic) => all.filter((command) => command.topic === topic));
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" });
  const bundles = commands.map(({ name }) => ({
    in: join("src", sources.find((path) => path.endsWith(join("commands", name, "command.ts"))) as string),
    out: `recut-${name}`,
  }));
  await build({
    entryPoints: [
      { in: "src/cli/main.ts", out: "main" },
      { in: "src/grading/read/worker.ts", out: "worker" },
      ...bundles,
    ],
    outdir: "dist/cli",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    plugins: [keepingOwnUrls, leavingOut(alreadyBundled)],
  });
  writeFileSync("dist/cli/commands.json", JSON.stringify(commands.map((command) => ({ ...command, options: {} }))));
  chmodSync("dist/cli/main.js", 0o755);
}
