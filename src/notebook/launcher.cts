// Starts the tslab kernel, for Jupyter and for `recut notebook`. CommonJS, so that zeromq can be patched before tslab
// loads it.
import threads = require("node:worker_threads");
import modules = require("node:module");
import vm = require("node:vm");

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

// The kernel must not outlive whoever started it. The watch has its own thread, since a cell may never yield.
const parent = Number(process.env.JPY_PARENT_PID);
if (parent > 1 && process.platform !== "win32") {
  const watch = `setInterval(() => { try { process.kill(${parent}, 0); } catch { process.kill(process.pid, "SIGKILL"); } }, 500)`;
  new threads.Worker(watch, { eval: true }).unref();
}

requireAsTslab("./main").main();
