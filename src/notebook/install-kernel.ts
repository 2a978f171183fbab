import { homedir } from "node:os";
import { join } from "node:path";
import { rewriting, writeFiles } from "../io/files/write-files.js";
import { kernelCommand } from "./kernel.js";

/** The user's data folder, as Jupyter and VS Code both look for it. */
function jupyterDataFolder(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (process.platform === "darwin") return join(homedir(), "Library", "Jupyter");
  if (process.platform === "win32" && APPDATA) return join(APPDATA, "jupyter");
  return join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "jupyter");
}

/** Registers the kernel for this user, and gives the path of its description. */
export async function installKernel(): Promise<string> {
  const path = join(jupyterDataFolder(), "kernels", "recut", "kernel.json");
  const kernel = {
    argv: kernelCommand("{connection_file}"),
    display_name: "TypeScript (recut)",
    language: "typescript",
  };
  await rewriting(path, () => writeFiles([[path, `${JSON.stringify(kernel, null, 2)}\n`]]));
  return path;
}
