import { toFlags } from "../../base/flags.js";
import { entriesOf } from "../../base/options.js";
import { note, type Section, section, table } from "../../report/blocks.js";
import { cutoffText, dollars, percent } from "../../report/numbers.js";
import { condenseCutoffs } from "../bar/recut.js";
import { agreementColumns, flipColumns } from "../blocks/comparison.js";
import { settingInWords } from "../blocks/setting.js";
import { ALL_ROWS } from "../blocks/slices.js";
import type { Slices } from "../measure/slices.js";
import type { Cut, Panel } from "./panel.js";

/** What stands under the sliders: a line for each of `shown`, and the command that gives the same figures. */
export function recutSection(panel: Panel, slices: Slices, cut: Cut, shown: readonly string[]): Section {
  const { comparison, cutoffs, setting } = cut;
  const { command, isExactEverywhere, bar } = panel;
  const named = [
    ...comparison.categories.map((slice) => ({ ...slice, name: slice.category })),
    ...comparison.groups.map((slice) => ({ ...slice, name: slice.group })),
  ];
  const rows = [
    { ...comparison.overall, name: ALL_ROWS },
    ...shown.flatMap((wanted) => named.find(({ name }) => name === wanted) ?? []),
  ];
  const flags = entriesOf(setting).length === 0 ? [] : toFlags({ cutoff: condenseCutoffs(slices, cutoffs) });
  return section("recut", null, [
    table<(typeof rows)[number]>("Figures at these cutoffs", rows, [
      ["Slice", ({ name }) => name],
      ["Cutoff", ({ cutoff }) => cutoffText(cutoff)],
      ["Coverage", ({ coverage }) => percent(coverage)],
      ...agreementColumns(comparison.scale),
      ...flipColumns(comparison.scale),
      comparison.cost && ["Cost", ({ cost }) => dollars(cost?.twoStage, comparison.cost?.allReference)],
    ]),
    note(
      bar &&
        entriesOf(bar.content.cutoffs).length > 0 &&
        `The bar's own cutoffs are ${settingInWords(bar.content.cutoffs)}.`,
      !isExactEverywhere && "Cutoffs snap to a grid, at which every figure is exact.",
      command && "Run where the files are, this command gives these figures:",
    ),
    command && { kind: "code", text: [command, ...flags].join(" ") },
  ]);
}
