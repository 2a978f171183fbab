// Starts the tslab kernel, for Jupyter and for `recut notebook`. CommonJS, so that zeromq can be patched before tslab
// loads it.
import threads = require("node:worker_threads");
import modules = require("node:module");
import vm = require("node:vm");
import messages = require("../base/message.js");

const requireAsTslab = modules.createRequire(require.resolve("tslab"));
const zeromq = requireAsTslab("zeromq") as typeof import("zeromq");

// tslab does not await its sends, and so loses about every 512th message unless a send never waits.
class EagerPublisher extends zeromq.Publisher {
  constructor() {
    super({ sendTimeout: 0, sendHighWaterMark: 0 });
  }
}
Object.defineProperty(zeromq, "Publisher", { value: EagerPublisher });

// tslab compiles the shorthand `{ name }` as if an earlier cell's `name` were in scope. This puts it there.
const { runInThisContext } = vm;
vm.runInThisContext = (code, options) =>
  runInThisContext(
    code.endsWith("(__tslab__.exports, __tslab__.require)") ? `with (__tslab__.exports) ${code}` : code,
    options,
  );

// Once its compiler sees a change in a folder where it looked for a package, tslab fails on every later cell.
const typescript = requireAsTslab("@tslab/typescript-for-tslab") as typeof import("typescript");
typescript.sys.watchDirectory = () => ({ close() {} });

interface Completion {
  readonly start: number;
  readonly end: number;
  readonly candidates: string[];
  readonly original?: { readonly optionalReplacementSpan?: { readonly start: number; readonly length: number } };
}

interface Executor {
  complete(source: string, position: number): Completion;
}

/** Inside quotes, tslab would add a name to the letters that are already typed. */
function replacingTypedText(completion: Completion, source: string, position: number): Completion {
  const span = completion.original?.optionalReplacementSpan;
  if (!span || !/["'`]/.test(source[span.start - 1] ?? "")) return completion;
  const typed = source.slice(span.start, position);
  const candidates = completion.candidates.filter((name) => name.startsWith(typed));
  return { start: span.start, end: position, candidates };
}

const executors = requireAsTslab("./executor") as { createExecutor(...parts: unknown[]): Executor };
const { createExecutor } = executors;
executors.createExecutor = (...parts) => {
  const executor = createExecutor(...parts);
  return {
    ...executor,
    complete: (source, position) => replacingTypedText(executor.complete(source, position), source, position),
  };
};

// tslab reports a cell's error through this. Its stack is of compiled code, and would bury the remedy.
const printError = console.error;
// Jupyter reads a terminal's codes here, and not Markdown's backticks.
const setBold = (code: string): string => `\u001b[1m${code}\u001b[22m`;
function describeError(error: Error & { readonly detail?: messages.Message }): string {
  return error.name === "InputError" && error.detail ? messages.render(error.detail, String, setBold) : String(error);
}
console.error = (...parts: unknown[]) =>
  printError(...parts.map((part) => (part instanceof Error ? describeError(part) : part)));

// The kernel must not outlive whoever started it. The watch has its own thread, since a cell may never yield.
const parent = Number(process.env.JPY_PARENT_PID);
if (parent > 1 && process.platform !== "win32") {
  const watch = `setInterval(() => { try { process.kill(${parent}, 0); } catch { process.kill(process.pid, "SIGKILL"); } }, 500)`;
  new threads.Worker(watch, { eval: true }).unref();
}

requireAsTslab("./main").main();
