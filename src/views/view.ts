import type { CompareResult } from "../grading/compare.js";
import type { DescribeResult } from "../grading/describe.js";
import type { SweepResult } from "../grading/sweep.js";
import { InputError } from "../input-error.js";
import type { View } from "./blocks.js";
import { viewCompare } from "./compare.js";
import { viewDescribe } from "./describe.js";
import { withShortNames } from "./method.js";
import { viewSweep } from "./sweep.js";

/** What any analysis returns. */
export type Result = DescribeResult | CompareResult | SweepResult;

function fullView(result: Result): View {
  switch (result?.analysis) {
    case "describe":
      return viewDescribe(result);
    case "compare":
      return viewCompare(result);
    case "sweep":
      return viewSweep(result);
    default:
      throw new InputError("Expected the result of an analysis, such as compare(pairing). Is an await missing?");
  }
}

export function viewOf(result: Result): View {
  const view = fullView(result?.warnings ? { ...result, warnings: withShortNames(result) } : result);
  return { ...view, sections: view.sections.filter(({ blocks }) => blocks.length > 0) };
}
