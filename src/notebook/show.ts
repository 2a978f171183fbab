import { InputError } from "../base/input-error.js";
import { isRecord } from "../base/objects.js";
import { quote, suggest } from "../base/words.js";
import { type Blocks, charts, note, type Section, section, type View } from "../report/blocks.js";
import { withoutFolders } from "../report/method.js";
import { buildView, type Result } from "../results/view.js";
import { type Bundle, bundleSections } from "./cell-outputs.js";
import { display } from "./display.js";
import { explainBadSpec, isSpec, readSpec } from "./own-chart.js";
import { rowBlocks } from "./rows.js";
import type { SectionName } from "./section-names.js";
import { bundleSliders } from "./sliders.js";

const SLIDERS = "sliders";

/** Names that stand for several sections. An answer never comes without its warnings. */
const BUNDLED = new Map([
  ["answer", ["answer", "warnings"]],
  ["finding", ["answer", "warnings", "figures", "finding", "other-warnings"]],
  ["summary", ["figures"]],
  ["rankings", ["ranking"]],
  ["warnings", ["warnings", "other-warnings"]],
]);

function chosenSections({ sections }: View, ids: readonly string[]): Section[] {
  if (ids.length === 0) return sections.filter(({ blocks }) => blocks.length > 0);
  const valid = [...new Set([...sections.map(({ id }) => id), ...BUNDLED.keys()])];
  const unknown = ids.find((id) => !valid.includes(id));
  if (unknown !== undefined)
    throw new InputError(`This result has no section ${quote(unknown)}. ${suggest(unknown, [...valid, SLIDERS])}`);
  const wanted = [...new Set(ids.flatMap((id) => BUNDLED.get(id) ?? id))];
  // A study numbers the sections of its comparisons, as in "ranking-2".
  const isNamed = ({ id }: Section, name: string): boolean => id === name || id.replace(/-\d+$/, "") === name;
  const found = wanted.flatMap((name) => sections.filter((part) => isNamed(part, name) && part.blocks.length > 0));
  return found.length > 0 ? found : [section("none", null, [note("These runs give nothing to show here.")])];
}

async function bundleResult(result: Result, names: readonly string[]): Promise<Bundle[]> {
  const ids = names.filter((name) => name !== SLIDERS);
  if (ids.length === names.length) return bundleSections(chosenSections(withoutFolders(buildView(result)), ids));
  return [...(ids.length > 0 ? await bundleResult(result, ids) : []), await bundleSliders(result)];
}

async function bundleValue(value: unknown, names: readonly string[]): Promise<Bundle[]> {
  const bundleAlone = (blocks: Blocks): Promise<Bundle[]> => bundleSections([section("value", null, blocks)]);
  if (typeof value === "object" && value !== null && Symbol.iterator in value)
    return bundleAlone(rowBlocks([...(value as Iterable<unknown>)]));
  if (isRecord(value) && "analysis" in value) return bundleResult(value as unknown as Result, names);
  if (isSpec(value))
    return bundleAlone([charts(await readSpec(value))]).catch((error: Error) => Promise.reject(explainBadSpec(error)));
  throw new InputError(
    value instanceof Promise
      ? "show was given a promise. Put await before the call that made it."
      : "show takes a result, a list of rows, an Arquero table or a Vega-Lite spec. For one row, write show([row]).",
  );
}

/**
 * In a notebook cell, displays a result or only its named sections, rows, an Arquero table or a Vega-Lite spec. The name
 * `"sliders"` gives the live report of a sweep, a choice or a study.
 * @example
 * await show(plan({ target: 0.99 }), "answer");
 */
export async function show(value: Result | Iterable<object> | object, ...sections: SectionName[]): Promise<void> {
  display(await bundleValue(value, sections));
}
