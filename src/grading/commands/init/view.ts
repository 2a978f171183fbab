import { shellWord } from "../../../base/flags.js";
import { say } from "../../../base/message.js";
import type { View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import type { InitResult } from "./init.js";

export function viewInit(result: InitResult): View {
  const { study, bar } = result;
  const next = say`put your own numbers in the bar, lock it with \`recut register ${shellWord(bar)}\`, and run \`recut study ${shellWord(study)} --html report.html\`.`;
  return frame(result, {
    title: "New study",
    paths: [study, bar],
    answer: { headline: `Wrote ${study} and ${bar}.`, next },
  });
}
