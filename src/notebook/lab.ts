import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { installKernel } from "./install-kernel.js";
import { loadTypeScript } from "./kernel.js";
import { readNotebook } from "./run-notebook.js";

/** A cell imports from its notebook's folder, where a global install is not seen. */
export function requireRecutFrom(folder: string): void {
  loadTypeScript();
  try {
    createRequire(resolve(folder, "cell.js")).resolve("recut");
  } catch {
    throw new InputError(
      `A notebook in ${resolve(folder)} could not import recut. Keep it inside a project that has recut installed, or install recut and tslab@1.0.22 there.`,
    );
  }
}

export function requireLab(): void {
  if (spawnSync("jupyter", ["lab", "--version"]).status === 0) return;
  throw new InputError(
    say`JupyterLab is not on the PATH. Install it with \`pip install jupyterlab\` or \`conda install -c conda-forge jupyterlab\`.
      For VS Code, write the notebook with ${option("noOpen")}, run \`recut kernel install\`, and choose the kernel "TypeScript (recut)".`,
  );
}

/** Registers the kernel, and runs JupyterLab until the user ends it. */
export async function openLab(notebook: string | undefined, flags: readonly string[]): Promise<void> {
  if (notebook !== undefined) await readNotebook(notebook);
  await installKernel();
  const lab = spawn("jupyter", ["lab", resolve(notebook ?? "."), ...flags], { stdio: "inherit" });
  // The terminal sends Ctrl-C to JupyterLab too, which asks before it stops.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => lab.kill());
  const [status] = await once(lab, "exit");
  if (status)
    throw new InputError(
      say`JupyterLab stopped with the error above. Pass it any flag that it asks for with ${option("jupyter")}.`,
    );
}
