import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../../base/input-error.js";
import type { Stage } from "../../../base/verdict.js";
import { statIfAny } from "../../../io/files/free-paths.js";
import { messageOf } from "../../../runtime/failures.js";
import { requireGrader } from "../../../runtime/stage.js";
import type { JudgeModule } from "./options.js";
import { JUDGE_NAMES } from "./spending.js";

async function importModule(path: string): Promise<JudgeModule> {
  if (!(await statIfAny(path))?.isFile())
    throw new InputError(`Cannot load ${path}: there is no such file. Check the path.`);
  try {
    return await import(pathToFileURL(resolve(path)).href);
  } catch (error) {
    throw new InputError(
      `Cannot load ${path}: ${messageOf(error).replace(/\.$/, "")}. It must be a JavaScript module, such as judges.mjs, that runs under Node by itself.`,
    );
  }
}

/** The judges that a run needs, from a module's path or as they are given. */
export async function loadJudges(given: string | JudgeModule, needed: readonly Stage[]): Promise<JudgeModule> {
  const module = typeof given === "string" ? await importModule(given) : Object(given);
  for (const stage of needed) {
    if (typeof given === "string" && module[stage] === undefined)
      throw new InputError(
        `${given} does not export ${stage}, the ${JUDGE_NAMES[stage]} judge. Add: export const ${stage} = { name: "model", grade: async (item) => … };`,
      );
    requireGrader(module[stage], `The ${JUDGE_NAMES[stage]} judge (${stage})`);
  }
  return module;
}
