import { InputError } from "../../../base/input-error.js";
import type { Groups } from "../../../base/options.js";
import type { ResultOf } from "../../../base/result.js";
import { count, list, type Maybe, plural, quote, suggest } from "../../../base/words.js";
import { ratioInterval } from "../../../stats/bootstrap.js";
import { type Interval, share, sum } from "../../../stats/counts.js";
import type { Pricing } from "../../pricing/prices.js";
import { type CampaignRow, meanTraffic, type Traffic, trafficByArm } from "./arms.js";
import { warnOfChecks } from "./cautions.js";
import type { Failures } from "./failures.js";
import { compareQuality, type Quality } from "./quality.js";
import { BILLINGS, type Billing, type Priced, priceArm } from "./reprice.js";

export interface TaskResult extends Traffic, Priced {
  readonly arm: string;
  readonly task: string;
}

export interface ArmResult extends Traffic, Priced {
  readonly arm: string;
  /** Those that it shares with the baseline. Every figure is on these. */
  readonly tasks: number;
  /** 95%, from resampling tasks. */
  readonly savingInterval: Interval | null;
  readonly meanTaskSaving: number | null;
  readonly bestTask: { readonly task: string; readonly saving: number } | null;
  readonly worstTask: { readonly task: string; readonly saving: number } | null;
  readonly quality: Quality | null;
  readonly monthlyCost: number | null;
}

export interface Repriced extends Priced {
  readonly model: string;
  readonly billing: Billing;
  readonly arm: string;
  readonly monthlyCost: number | null;
}

/** A combined arm that saves less than one of its parts alone, on one task or, with null, on all that they share. */
export interface Interference {
  readonly arm: string;
  readonly part: string;
  readonly task: string | null;
  readonly saving: number | null;
  readonly partSaving: number | null;
}

export interface CampaignResult extends ResultOf<"campaign"> {
  /** The baseline first. */
  readonly arms: readonly ArmResult[];
  readonly baseline: string;
  /** The first prices `arms` and `tasks`. */
  readonly pricings: readonly Pricing[];
  readonly helperPrice: number;
  readonly monthlyRuns: number | null;
  readonly tasks: readonly TaskResult[];
  readonly repriced: readonly Repriced[];
  readonly combined: Groups;
  readonly interference: readonly Interference[];
  /** For every arm, even one that is not in `arms` because all its runs were left out. */
  readonly failures: readonly Failures[];
}

/** Those that the result repeats. */
type Settings = Pick<CampaignResult, "baseline" | "pricings" | "helperPrice" | "monthlyRuns">;

/** Without `combined`, an arm named `a+b` joins the arms a and b, and one named `both` the only two others. */
function combinationsIn(arms: readonly string[], baseline: string): Groups {
  return Object.fromEntries(
    arms.flatMap((arm) => {
      const others = arms.filter((other) => other !== arm && other !== baseline);
      const parts = /^(both|combined)$/i.test(arm) ? others : arm.split("+").map((part) => part.trim());
      return arm !== baseline &&
        (parts.length === 2 || arm.includes("+")) &&
        parts.every((part) => others.includes(part))
        ? [[arm, parts]]
        : [];
    }),
  );
}

function measureInterference(combined: Groups, tasks: readonly TaskResult[]): Interference[] {
  const byTask = (arm: string): Map<string, TaskResult> =>
    new Map(tasks.filter((own) => own.arm === arm).map((own) => [own.task, own]));
  const savingOn = (some: readonly TaskResult[]): number | null =>
    share(
      sum(some.map(({ baselineCost, meanCost }) => baselineCost - meanCost)),
      sum(some.map(({ baselineCost }) => baselineCost)),
    );
  return Object.entries(combined).flatMap(([arm, parts]) =>
    parts.flatMap((part) => {
      const [whole, alone] = [byTask(arm), byTask(part)];
      const shared = [...whole.keys()].filter((task) => alone.has(task));
      const on = (task: string | null, names: readonly string[]): Interference => {
        const [saving = null, partSaving = null] = [whole, alone].map((side) =>
          savingOn(names.map((name) => side.get(name) as TaskResult)),
        );
        return { arm, part, task, saving, partSaving };
      };
      return [on(null, shared), ...shared.map((task) => on(task, [task]))].filter(
        ({ saving, partSaving }) => (saving ?? 0) < (partSaving ?? 0),
      );
    }),
  );
}

export function compareArms(
  rows: readonly CampaignRow[],
  settings: Settings,
  { combined: named, seed = 1 }: { readonly combined?: Groups | undefined; readonly seed?: number | undefined },
): Omit<CampaignResult, keyof ResultOf<string> | "failures"> & { warnings: Maybe<string>[] } {
  const { baseline, pricings, helperPrice, monthlyRuns } = settings;
  const traffic = trafficByArm(rows);
  const names = [...traffic.keys()];
  const unknown = [baseline, ...Object.entries(named ?? {}).flat(2)].find((arm) => !traffic.has(arm));
  if (unknown !== undefined) throw new InputError(`There is no arm ${quote(unknown)}. ${suggest(unknown, names)}`);
  const base = traffic.get(baseline) as Map<string, Traffic>;
  const mainPricing = pricings[0] as Pricing;
  const monthly = ({ meanCost }: Priced): number | null => (monthlyRuns === null ? null : monthlyRuns * meanCost);
  const warnings: Maybe<string>[] = [];

  const analysed = [baseline, ...names.filter((arm) => arm !== baseline)].map((arm) => {
    const own = traffic.get(arm) as Map<string, Traffic>;
    const shared = [...own.keys()].filter((task) => base.has(task));
    if (shared.length === 0)
      throw new InputError(`The arm ${quote(arm)} shares no task with the baseline, so the two cannot be compared.`);
    const apart = [...base.keys(), ...own.keys()].filter((task) => !own.has(task) || !base.has(task));
    if (apart.length > 0) {
      warnings.push(
        `${quote(arm)} is compared with the baseline on the ${plural(shared.length, "task")} that both have, without ${count(apart.length)}: ${list(apart.map(quote), 4)}.`,
      );
    }
    const pairs = shared.map((task) => [own.get(task) as Traffic, base.get(task) as Traffic] as const);
    warnings.push(warnOfChecks(arm, pairs));
    const tasks = pairs.map(
      ([a, b], index): TaskResult => ({
        arm,
        task: shared[index] as string,
        ...a,
        ...priceArm(a, b, mainPricing, "measured", helperPrice),
      }),
    );
    const [mean, baseMean] = [meanTraffic(pairs.map(([a]) => a)), meanTraffic(pairs.map(([, b]) => b))];
    const whole = priceArm(mean, baseMean, mainPricing, "measured", helperPrice);
    const savings = tasks
      .flatMap(({ task, saving }) => (saving === null || arm === baseline ? [] : { task, saving }))
      .sort((a, b) => b.saving - a.saving);
    const savedOfCost = tasks.map(({ baselineCost, meanCost }) => [baselineCost - meanCost, baselineCost] as const);
    const result: ArmResult = {
      arm,
      tasks: shared.length,
      ...mean,
      ...whole,
      savingInterval: arm === baseline ? null : ratioInterval(savedOfCost, seed),
      meanTaskSaving: share(sum(savings.map(({ saving }) => saving)), savings.length),
      bestTask: savings[0] ?? null,
      worstTask: savings.at(-1) ?? null,
      quality: arm === baseline ? null : compareQuality(rows, arm, baseline, seed),
      monthlyCost: monthly(whole),
    };
    const repriced = pricings.flatMap((pricing) =>
      (Object.keys(BILLINGS) as Billing[]).map((billing): Repriced => {
        const again = priceArm(mean, baseMean, pricing, billing, helperPrice);
        return { model: pricing.model, billing, arm, ...again, monthlyCost: monthly(again) };
      }),
    );
    return { result, tasks, repriced };
  });
  const tasks = analysed.flatMap((arm) => arm.tasks);
  const combined = named ?? combinationsIn(names, baseline);
  const [arms, repriced] = [analysed.map(({ result }) => result), analysed.flatMap((arm) => arm.repriced)];
  return { arms, ...settings, tasks, repriced, combined, interference: measureInterference(combined, tasks), warnings };
}
