import { dirname } from "node:path";
import { chosenPercent } from "../../../report/numbers.js";
import { inline, readingText, schemaLine } from "../../bar/yaml-text.js";
import type { ReadOptions } from "../../read/options.js";
import type { ChooseResult } from "./choice.js";

const OFFLINE = `
# Those options are for the runs that were compared. A live log, read alone, has its own columns.
readsLogs: false
`;

function writeChosenOn({ inputs }: ChooseResult): string {
  const hashes = new Set(inputs.flatMap(({ role, sha256 }) => (role === "questions" ? [] : (sha256 ?? []))));
  return `
# The SHA-256 of the runs that the cutoff was chosen on. A review of those is no new test, and says so.
chosenOn:${[...hashes].map((hash) => `\n  - "${hash}"`).join("") || " []"}
`;
}

/** A bar that holds a choice's cutoffs and limits, and says how its runs were read. */
export function writeBarText(result: ChooseResult, reading: ReadOptions, path: string): string {
  const { choice, maxFlipped, maxShift, maxMissed, delta, shown } = result;
  const criteria = Object.entries({ maxFlipped, maxShift, maxMissed }).filter(([, limit]) => limit !== null);
  const describesFiles = Object.keys(reading).some((key) => !["scale", "labels", "tolerance"].includes(key));
  return `${schemaLine("bar", dirname(path))}
# The choice of \`recut choose\`: ${inline(choice?.name)} keeps these limits at this cutoff, at a risk of ${chosenPercent(delta)}.

# The cheap judge's verdict stands at or above this probability.${typeof choice?.cutoffs === "object" ? " The trusted judge grades all of a category marked never." : ""}
cutoffs: ${inline(choice?.cutoffs)}

# Shares of all verdicts${maxMissed === null ? "" : ", or for maxMissed of those that the trusted judge fails"}. A review judges the share that it sees; add "confidence: 0.95" to have it prove the limit anew.${maxShift === null ? "" : "\n# A watch holds flips to a pass, and flips to a fail, each to maxShift."}
criteria:
${criteria.map(([test, limit]) => `  - { ${test}: ${limit} }`).join("\n")}
${readingText(reading)}${describesFiles && !shown.live ? OFFLINE : ""}${writeChosenOn(result)}`;
}
