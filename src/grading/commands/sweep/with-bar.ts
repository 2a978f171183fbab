import { InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { pick } from "../../../base/objects.js";
import { entriesOf } from "../../../base/options.js";
import { describeYaml } from "../../../io/files/yaml-file.js";
import { readBar } from "../../bar/bar-file.js";
import { findStanding, reviewPairing } from "../../bar/judged-run.js";
import { pairUnder } from "../../bar/pair-under-bar.js";
import type { PairOptions, TallyOptions } from "../../pair/options.js";
import { type SweepOptions, type SweepResult, sweepUnder } from "./sweep.js";

/** A sweep that opens at a bar's cutoffs, and whose report judges every re-cut against that bar. */
export async function sweepWithBar(
  path: string,
  runs: PairOptions | TallyOptions,
  options: SweepOptions,
): Promise<SweepResult> {
  if (options.groups || entriesOf(options.cutoff).length > 0) {
    throw new InputError(
      say`With ${option("bar")}, the groups and cutoffs are the bar's. Leave out ${option("groups")} and ${option("cutoff")}.`,
    );
  }
  const bar = await readBar(path);
  const { pairing, barHistory } = await pairUnder(bar, runs, true);
  const reviewed = reviewPairing(pairing, barHistory, pick(options, "prices", "evals"));
  const { content } = barHistory.bar;
  const judged = { ...reviewed, bar: { content, standing: findStanding(bar.record) }, input: describeYaml(bar, "bar") };
  return sweepUnder(judged, pairing, { ...options, groups: content.groups, cutoff: content.cutoffs });
}
