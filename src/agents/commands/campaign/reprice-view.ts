import { count, type Maybe } from "../../../base/words.js";
import { type Chart, type Column, charts, note, type Section, section, table } from "../../../report/blocks.js";
import { chart, colourByName, LINE, layer, percentAxis, quantity } from "../../../report/chart-parts.js";
import { dollars, percent, rateText } from "../../../report/numbers.js";
import { COLOUR, SERIES } from "../../../report/palette.js";
import type { Pricing } from "../../pricing/prices.js";
import { pricingInWords } from "../../pricing/prices-view.js";
import type { CampaignResult, Repriced } from "./analyse.js";
import { BILLINGS, type Priced } from "./reprice.js";

export function describeBreakEven({ breakEvenInputPrice: price, cheaper }: Priced): string {
  if (price !== null) return `pays ${cheaper === "arm" ? "above" : "below"} ${dollars(price)}`;
  return { arm: "always cheaper", baseline: "always dearer", neither: "costs the same" }[cheaper];
}

export function monthlyColumn(runs: number | null): Maybe<Column<Priced>> {
  if (runs === null) return null;
  return [
    `${count(runs)} runs a month`,
    (own) => `${dollars(runs * own.meanCost)} against ${dollars(runs * own.baselineCost)}`,
  ];
}

function breakEvenChart({ arms: [, ...others], pricings: [pricing] }: CampaignResult): Maybe<Chart> {
  const input = pricing?.rates.input;
  if (!input || others.length === 0) return null;
  const marks = [input, ...others.flatMap(({ breakEvenInputPrice }) => breakEvenInputPrice ?? [])];
  const [low, high] = [Math.max(input / 1000, Math.min(...marks) / 3), Math.max(...marks) * 3];
  const charted = others.slice(0, SERIES.length);
  const { params, color } = colourByName(
    "arm",
    charted.map(({ arm }) => arm),
  );
  const values = charted.flatMap(({ arm, meanCost, helperCost, baselineCost, baselineHelperCost }) =>
    Array.from({ length: 61 }, (_, step) => {
      const price = low * (high / low) ** (step / 60);
      const at = (total: number, helper: number): number => ((total - helper) * price) / input + helper;
      return { arm, price, saving: 1 - at(meanCost, helperCost) / at(baselineCost, baselineHelperCost) };
    }),
  );
  const title = "The agent's input price, in dollars a million tokens";
  const x = quantity("price", { type: "log", nice: false }, { title, format: "$~g", grid: false, tickCount: 4 });
  return chart(
    `Saving against the agent's price${charted.length < others.length ? `, for ${charted.length} of ${others.length} arms` : ""}`,
    "Each arm's saving as the agent's prices scale together. It breaks even where it crosses zero; the dotted line is the price in use.",
    {
      height: 200,
      params,
      data: { values: values.filter(({ saving }) => saving > -0.5) },
      layer: [
        layer({ type: "rule", color: COLOUR.ink }, { y: { datum: 0 } }, [{}]),
        layer({ type: "rule", color: COLOUR.muted, strokeDash: [2, 2] }, { x }, [{ price: input }]),
        layer(LINE, { x, y: quantity("saving", undefined, percentAxis("Saving")), color }),
      ],
    },
  );
}

export function pricesSection(result: CampaignResult): Section {
  const { repriced, baseline, monthlyRuns, pricings, helperPrice } = result;
  const hasOneHourWrites = result.arms.some(({ oneHourWrites }) => oneHourWrites > 0);
  const describePricing = (pricing: Pricing): Maybe<string>[] => [
    pricingInWords(pricing),
    hasOneHourWrites &&
      pricing.oneHourWriteRate !== null &&
      `A cache write that lasts an hour costs ${rateText(pricing.oneHourWriteRate)}.`,
  ];
  const order = (row: Repriced): number =>
    pricings.findIndex(({ model }) => model === row.model) * 4 + Object.keys(BILLINGS).indexOf(row.billing);
  function isAsMeasured({ model, arm, billing, meanCost, baselineCost }: Repriced): boolean {
    const measured = repriced.find((row) => row.billing === "measured" && row.model === model && row.arm === arm);
    return billing.startsWith("fresh") && measured?.meanCost === meanCost && measured.baselineCost === baselineCost;
  }
  const rows = repriced
    .filter((row) => (row.arm !== baseline || result.arms.length === 1) && !isAsMeasured(row))
    .sort((a, b) => order(a) - order(b));
  return section("prices", "The same tokens at other prices", [
    charts(breakEvenChart(result)),
    table<Repriced>("Cost by model and billing", rows, [
      ["Model", ({ model }) => model],
      ["Arm", ({ arm }) => arm, "name"],
      ["Saving", ({ saving }) => percent(saving)],
      ["Billing", ({ billing }) => BILLINGS[billing].name, "name"],
      ["Baseline", ({ baselineCost }) => dollars(baselineCost)],
      ["Arm's cost", ({ meanCost, baselineCost }) => dollars(meanCost, baselineCost)],
      monthlyColumn(monthlyRuns),
      ["Break-even input price", describeBreakEven],
    ]),
    note(
      "Another model would also use other numbers of tokens and turns, so these are arithmetic, not measurements. A billing that changes nothing is left out.",
    ),
    note(...pricings.flatMap(describePricing), `The helper costs ${rateText(helperPrice)} a million.`),
  ]);
}
