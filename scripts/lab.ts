import { spawnSync } from "node:child_process";
import { installKernel } from "../dist/notebook/install-kernel.js";

if (spawnSync("jupyter", ["lab", "--version"]).status !== 0) {
  console.error(`JupyterLab is not on the PATH. Install it with one of these, then run this again:
  pip install jupyterlab
  conda install -c conda-forge jupyterlab
For VS Code, run \`npx recut kernel install\` and choose the kernel "TypeScript (recut)".`);
  process.exit(1);
}
await installKernel();
// Rooted at the project, so that the notebooks reach its data.
const lab = spawnSync("jupyter", ["lab", "--LabApp.default_url=/lab/tree/notebooks", ...process.argv.slice(2)], {
  stdio: "inherit",
});
process.exit(lab.status ?? 0);
