import { type ChildProcess, spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Dealer, Subscriber } from "zeromq";
import { InputError } from "../base/input-error.js";
import { makeTemporaryFolder } from "../io/files/leftovers.js";

export interface KernelMessage {
  readonly type: string;
  readonly content: Record<string, unknown>;
}

/** Why a request got no answer. */
export class KernelLost extends Error {}

const HOST = "127.0.0.1";
const DELIMITER = "<IDS|MSG>";
const START_SECONDS = 60;
const RETRY_MILLISECONDS = 100;

/** tslab is an optional peer. It brings zeromq with it. */
function requireAsTslab(): NodeJS.Require {
  try {
    return createRequire(createRequire(import.meta.url).resolve("tslab"));
  } catch {
    throw new InputError("Notebooks need tslab. Install it beside recut: npm install tslab@1.0.22");
  }
}

/** The compiler that reads the cells. */
export function loadTypeScript(): typeof import("typescript") {
  return requireAsTslab()("@tslab/typescript-for-tslab");
}

/** The command line that starts a kernel. */
export function kernelCommand(connectionFile: string): [string, ...string[]] {
  requireAsTslab();
  const launcher = fileURLToPath(new URL("./launcher.cjs", import.meta.url));
  return [process.execPath, launcher, "kernel", "--config-path", connectionFile];
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** The real tslab kernel, driven over the Jupyter messaging protocol (5.3) with no Python. */
export class Kernel {
  private readonly key = randomUUID();
  private readonly shell: Dealer;
  private readonly iopub: Subscriber;
  private readonly listeners = new Map<string, (message: KernelMessage) => void>();
  private child: ChildProcess | undefined;
  private exited: Promise<unknown> = Promise.resolve();
  private scratch: ReturnType<typeof makeTemporaryFolder> | undefined;
  private log = "";

  constructor() {
    const zeromq = requireAsTslab()("zeromq") as typeof import("zeromq");
    this.shell = new zeromq.Dealer({ linger: 0 });
    this.iopub = new zeromq.Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  }

  async start(folder: string): Promise<void> {
    const [shell_port, iopub_port, stdin_port, control_port, hb_port] = await freePorts(5);
    const ports = { shell_port, iopub_port, stdin_port, control_port, hb_port };
    this.scratch = makeTemporaryFolder();
    const file = join(this.scratch.path, "connection.json");
    const connection = { ...ports, ip: HOST, transport: "tcp", key: this.key, signature_scheme: "hmac-sha256" };
    await writeFile(file, JSON.stringify(connection));

    const [program, ...args] = kernelCommand(file);
    this.child = spawn(program, args, {
      cwd: folder,
      stdio: ["ignore", "ignore", "pipe"],
      env: { ...process.env, JPY_PARENT_PID: String(process.pid) },
    });
    this.child.stderr?.on("data", (text) => {
      this.log = `${this.log}${text}`.slice(-2000);
    });
    this.exited = once(this.child, "exit");
    this.shell.connect(`tcp://${HOST}:${shell_port}`);
    this.iopub.connect(`tcp://${HOST}:${iopub_port}`);
    this.iopub.subscribe();
    for (const socket of [this.shell, this.iopub]) void this.dispatch(socket);

    // What is published before the subscription lands is lost, so ask until an answer is heard on both sockets.
    for (let second = 1; ; second += 1) {
      try {
        await this.request("kernel_info_request", {}, 1, () => {});
        break;
      } catch (error) {
        if (this.child.exitCode !== null || second === START_SECONDS)
          throw new InputError(`The tslab kernel did not start: ${this.log || (error as Error).message}`);
      }
    }
    this.scratch.remove();
  }

  /** Runs a cell, passes on all that it publishes, and tells whether it succeeded. */
  async execute(code: string, seconds: number, onMessage: (message: KernelMessage) => void): Promise<boolean> {
    for (;;) {
      const { status } = await this.request("execute_request", { code, silent: false }, seconds, onMessage);
      // For a moment after a cell fails, tslab turns away every request without running it.
      if (status !== "abort") return status === "ok";
      await pause(RETRY_MILLISECONDS);
    }
  }

  async stop(): Promise<void> {
    this.child?.kill("SIGKILL");
    await this.exited;
    this.child?.stderr?.destroy();
    this.shell.close();
    this.iopub.close();
    this.scratch?.remove();
  }

  private async dispatch(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const start = frames.findIndex((frame) => String(frame) === DELIMITER) + 2;
      const [header, parent, , content] = frames.slice(start, start + 4).map((frame) => JSON.parse(String(frame)));
      this.listeners.get(parent.msg_id)?.({ type: header.msg_type, content });
    }
  }

  /** A request is over when its reply has come and the kernel is idle again; the two travel on separate sockets. */
  private async request(
    type: string,
    content: object,
    seconds: number,
    onMessage: (message: KernelMessage) => void,
  ): Promise<KernelMessage["content"]> {
    const id = randomUUID();
    const answered = new Promise<KernelMessage["content"]>((resolve) => {
      let reply: KernelMessage["content"] | undefined;
      let isIdle = false;
      this.listeners.set(id, (message) => {
        if (message.type.endsWith("_reply")) reply = message.content;
        else if (message.type === "status") isIdle = message.content.execution_state === "idle";
        else onMessage(message);
        if (reply && isIdle) resolve(reply);
      });
    });
    const header = { msg_id: id, msg_type: type, session: "recut", username: "recut", version: "5.3" };
    const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
    await this.shell.send([DELIMITER, createHmac("sha256", this.key).update(parts.join("")).digest("hex"), ...parts]);

    const timer = new AbortController();
    const lost = (reason: string) => (): never => {
      throw new KernelLost(reason);
    };
    try {
      return await Promise.race([
        answered,
        this.exited.then(lost("the kernel stopped")),
        pause(seconds * 1000, undefined, { signal: timer.signal }).then(
          lost(`it was still running after ${seconds} s (a longer timeout allows more)`),
        ),
      ]);
    } finally {
      timer.abort();
      this.listeners.delete(id);
    }
  }
}
