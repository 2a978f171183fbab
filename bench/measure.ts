import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "simple-statistics";

export const FOLDER = join(tmpdir(), "recut-bench");
const PYTHON = process.env.PYTHON ?? "python3";
export const RUNS = Number(process.env.RUNS ?? 5);

const WAITING = 3;

export interface Measure {
  readonly seconds: number;
  readonly megabytes: number;
  readonly stdout: string;
}

/** Each program reports its own peak memory, in kilobytes, as the last line of its standard error. */
const NODE_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const PYTHON_PEAK = `import resource, runpy, sys
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1), file=sys.stderr)`;

/** One program to time. */
export interface Job {
  readonly program: string;
  readonly args: readonly string[];
  /** Runs before each measurement, and is not timed. */
  readonly prepare?: () => void;
}

function runOnce({ program, args, prepare }: Job): Measure {
  prepare?.();
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0 && status !== WAITING) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  const megabytes = Number(stderr.trim().split("\n").at(-1)) / 1024;
  return { seconds: (performance.now() - start) / 1000, megabytes, stdout };
}

/** The medians of each job. The jobs take turns, so that a slow spell of the machine falls on them all. */
export function measureInTurn<Name extends string>(
  jobs: Readonly<Record<Name, Job>>,
  runs = RUNS,
): Record<Name, Measure> {
  const entries = Object.entries<Job>(jobs);
  const rounds = Array.from({ length: runs }, () => entries.map(([, job]) => runOnce(job)));
  const medians = entries.map(([name], at) => {
    const own = rounds.map((round) => round[at] as Measure);
    const [seconds, megabytes] = [median(own.map((run) => run.seconds)), median(own.map((run) => run.megabytes))];
    return [name, { seconds, megabytes, stdout: own[0]?.stdout ?? "" }];
  });
  return Object.fromEntries(medians);
}

export function recutJob(...args: string[]): Job {
  return { program: process.execPath, args: ["--import", NODE_PEAK, "dist/cli/main.js", ...args] };
}

export function node(...args: string[]): Measure {
  return measureInTurn({ job: { program: process.execPath, args: ["--import", NODE_PEAK, ...args] } }).job;
}

export function recut(...args: string[]): Measure {
  return node("dist/cli/main.js", ...args);
}

/** Null, with a notice, where the peer is not installed. */
export function pythonJob(library: string, ...args: string[]): Job | null {
  if (spawnSync(PYTHON, ["-c", `import ${library}, scipy`]).status === 0)
    return { program: PYTHON, args: ["-c", PYTHON_PEAK, ...args] };
  console.log(
    `  ${library} or SciPy is missing from ${PYTHON}, so it is left out. conda-forge has both; set PYTHON to choose the interpreter.`,
  );
  return null;
}

export function report(label: string, own: Measure, base: Measure | null = null): void {
  const ratios = base
    ? `  ${(own.seconds / base.seconds).toFixed(2)}× time  ${(own.megabytes / base.megabytes).toFixed(2)}× memory`
    : "";
  console.log(
    `  ${label.padEnd(42)}${own.seconds.toFixed(2).padStart(7)} s ${own.megabytes.toFixed(0).padStart(6)} MB${ratios}`,
  );
}

/** Writes synthetic rows as JSONL, unless an earlier run left the file. */
export function generated(name: string, rows: number, rowAt: (index: number) => object): string {
  const path = join(FOLDER, name);
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  const file = openSync(`${path}.part`, "w");
  for (let start = 0; start < rows; start += 1000) {
    writeSync(
      file,
      Array.from(
        { length: Math.min(1000, rows - start) },
        (_, step) => `${JSON.stringify(rowAt(start + step))}\n`,
      ).join(""),
    );
  }
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}
