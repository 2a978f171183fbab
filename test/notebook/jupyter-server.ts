import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { CLI } from "../helpers.js";

export const hasJupyterLab = ["lab", "nbconvert"].every(
  (name) => spawnSync("jupyter", [name, "--version"]).status === 0,
);

/** The theme follows the browser's, every cell is drawn at once, and nothing asks the network. */
const SETTINGS = {
  "apputils-extension/themes": { "adaptive-theme": true },
  "apputils-extension/notification": { fetchNews: "false", checkForUpdates: false },
  "notebook-extension/tracker": { windowingMode: "none" },
};

const FLAGS = [
  "--no-browser",
  "--ip=127.0.0.1",
  "--ServerApp.port=0",
  "--expose-app-in-browser",
  "--LabApp.notebook_starts_kernel=False",
  "--LabApp.extension_manager=readonly",
  ...(process.getuid?.() === 0 ? ["--allow-root"] : []),
];

/** JupyterLab, as `recut lab` starts it, on a copy of the notebooks, with settings of its own, in which no notebook is trusted yet. */
export async function startJupyterLab() {
  const home = mkdtempSync(join(tmpdir(), "recut-lab-"));
  const [root, settings, token] = [join(home, "root"), join(home, "settings"), randomUUID()];
  for (const name of ["data", "notebooks"]) cpSync(name, join(root, name), { recursive: true });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  for (const [name, values] of Object.entries(SETTINGS)) {
    mkdirSync(join(settings, "@jupyterlab", name, ".."), { recursive: true });
    writeFileSync(join(settings, "@jupyterlab", `${name}.jupyterlab-settings`), JSON.stringify(values));
  }
  const env = {
    ...process.env,
    JUPYTER_TOKEN: token,
    JUPYTER_DATA_DIR: join(home, "data"),
    JUPYTER_CONFIG_DIR: join(home, "config"),
    JUPYTERLAB_SETTINGS_DIR: settings,
    JUPYTERLAB_WORKSPACES_DIR: join(home, "workspaces"),
  };
  const words = [CLI, "lab", ...FLAGS.map((flag) => `--jupyter=${flag}`)];
  const server = spawn(process.execPath, words, { cwd: root, env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  const origin = await new Promise((found, failed) => {
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
      const address = /(http:\/\/127\.0\.0\.1:[1-9]\d*)\//.exec(log);
      if (address) found(address[1]);
    });
    exited.then(() => failed(new Error(`JupyterLab did not start:\n${log}`)));
  });
  return {
    root,
    env,
    origin,
    token,
    async stop() {
      server.kill();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** A tab that reaches nothing but the server: an export asks for MathJax from the network. */
export async function openTab(browser, { origin, token }, path, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  await page.route(
    (url) => url.origin !== origin,
    (route) => route.abort(),
  );
  await page.goto(`${origin}${path}&token=${token}`);
  return page;
}

export function runCommand(page, command, options = {}) {
  return page.evaluate(
    async ([id, args]) => void (await window.jupyterapp.commands.execute(id, args)),
    [command, options],
  );
}

/** Gives the notebook's panel, once it is drawn. */
export async function openNotebook(page, name) {
  await page.waitForFunction(() => window.jupyterapp?.restored.then(() => true));
  await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
  await runCommand(page, "docmanager:open", { path: `notebooks/${name}` });
  const panel = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)");
  await panel.locator("h2", { hasText: "What this does not show" }).waitFor();
  return panel;
}
