import { execFile } from "node:child_process";
import { basename, dirname } from "node:path";
import { promisify } from "node:util";
import type { RunStanding } from "./judged-run.js";

/** Runs git in a file's folder. Null where it fails, as with no git, no repository or no such commit. */
async function git(beside: string, ...args: string[]): Promise<string | null> {
  try {
    const { stdout } = await promisify(execFile)("git", ["--literal-pathspecs", ...args], {
      cwd: dirname(beside),
      timeout: 120_000,
    });
    return stdout.trim();
  } catch {
    return null;
  }
}

export function headCommit(beside: string): Promise<string | null> {
  return git(beside, "rev-parse", "--verify", "HEAD");
}

function oldest(log: string | null): string | null {
  return log?.split("\n").at(-1) || null;
}

/** The first commit in which a file holds the given text. */
export async function firstCommitWith(path: string, text: string): Promise<string | null> {
  return oldest(
    await git(path, "log", "--format=%H", "--topo-order", "--no-textconv", `-S${text}`, "--", basename(path)),
  );
}

/** The first commit that holds the file's present bytes, under any name. */
export async function firstCommitOf(path: string): Promise<string | null> {
  if (!(await git(path, "log", "-1", "--format=%H", "--", basename(path)))) return null;
  const blob = await git(path, "hash-object", "--", basename(path));
  return blob && oldest(await git(path, "log", "--format=%H", "--topo-order", `--find-object=${blob}`));
}

/** Goes by ancestry, since a commit's date is whatever its author says. */
export async function commitOrder(barCommit: string | null, run: string): Promise<RunStanding["committed"]> {
  const runCommit = barCommit && (await firstCommitOf(run));
  if (!barCommit || !runCommit) return "unknown";
  if (barCommit === runCommit) return "together";
  const precedes = async (a: string, b: string): Promise<boolean> =>
    (await git(run, "merge-base", "--is-ancestor", a, b)) !== null;
  if (await precedes(barCommit, runCommit)) return "barFirst";
  return (await precedes(runCommit, barCommit)) ? "runFirst" : "unknown";
}
