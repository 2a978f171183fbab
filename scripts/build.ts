import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { shieldArqueroTypes } from "./arquero-types.js";
import { bundleCli } from "./bundle-cli.js";
import { writeNotices } from "./notices.js";

rmSync("dist", { recursive: true, force: true });
// By path, because tslab's older TypeScript takes over node_modules/.bin/tsc.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });

/** Vega's parts for maps, networks and the like, which no report uses. It exports `projection` by name. */
const withoutUnusedTransforms: Plugin = {
  name: "without-unused-transforms",
  setup(bundler) {
    const filter = /^vega-(geo|projection|force|hierarchy|voronoi|wordcloud|label|crossfilter|regression)$/;
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter, namespace: "unused" }, () => ({ contents: "export const projection = null" }));
  },
};

/** stdlib probes for generators with `eval`, which a report's policy forbids and Firefox reports. Every target has them. */
const withoutProbe: Plugin = {
  name: "without-probe",
  setup(bundler) {
    bundler.onLoad({ filter: /assert-has-generator-support/ }, () => ({ contents: "module.exports = () => true" }));
  },
};

/** Replaces a built file with one that holds the packages it imports. Gives the files that went into it. */
async function bundle(entry: string, outfile: string, options: BuildOptions = {}): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    allowOverwrite: true,
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    target: "es2022",
    legalComments: "none",
    banner: {
      js: "/*! Holds third-party code, whose licences are in THIRD-PARTY-NOTICES, and at the foot of a report. */",
    },
    metafile: true,
    ...options,
  });
  return Object.values(metafile?.outputs ?? {}).flatMap(({ inputs }) => Object.keys(inputs));
}

const inPage = await bundle("src/grading/page/main.ts", "dist/grading/page/bundle.js", {
  format: "iife",
  plugins: [withoutUnusedTransforms, withoutProbe],
});
const HEAVY_MODULES = ["stats/special-functions", "agents/logs/tokenizer", "report/vega-lite"];
const inLibrary = shieldArqueroTypes();
for (const path of HEAVY_MODULES)
  inLibrary.push(...(await bundle(`src/${path}.ts`, `dist/${path}.js`, { external: ["vega"] })));
await bundleCli(HEAVY_MODULES);
writeFileSync("dist/grading/page/notices.txt", writeNotices(inPage));
writeFileSync("THIRD-PARTY-NOTICES", writeNotices([...inPage, ...inLibrary]));
