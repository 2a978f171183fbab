import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
// By path, because tslab's older TypeScript takes over node_modules/.bin/tsc.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
chmodSync("dist/cli/main.js", 0o755);

await build({
  entryPoints: ["src/stats/special-functions.ts"],
  outdir: "dist/stats",
  bundle: true,
  minify: true,
  format: "esm",
  platform: "browser",
  legalComments: "linked",
});
