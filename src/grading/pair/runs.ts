import { nameRowsOf } from "../../harnesses/text-ids.js";
import type { Role } from "../read/options.js";
import type { SettledRun } from "../read/run.js";

export interface Runs {
  readonly reference?: SettledRun | undefined;
  readonly candidate: SettledRun;
  readonly repeat?: SettledRun | undefined;
  readonly questions: readonly SettledRun[];
  readonly commandLine?: string | null;
  /** An encoding that was given with no side, and so applied to every file. */
  readonly sharedEncoding?: string | undefined;
  /** The user says that every label was drawn at random. */
  readonly randomLabels?: boolean | undefined;
  /** Results may hold the rows' own text. */
  readonly answers?: boolean | undefined;
}

export function sortByRole(runs: readonly SettledRun[]): Runs {
  const settled = (role: Role): SettledRun[] => runs.filter((run) => run.input.role === role);
  return {
    reference: settled("reference")[0],
    candidate: settled("candidate")[0] as SettledRun,
    repeat: settled("repeat")[0],
    questions: settled("questions"),
  };
}

/** An id as results and messages show it. */
export function nameRows({ reference, candidate, repeat, answers }: Runs): (id: string) => string {
  return nameRowsOf(answers ? [] : [reference, candidate, repeat].flatMap((run) => run?.input ?? []));
}
