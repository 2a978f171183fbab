import { shellWord } from "../../../base/flags.js";
import { say } from "../../../base/message.js";
import { openingSections } from "../../../report/answer.js";
import type { View } from "../../../report/blocks.js";
import { subtitleOf } from "../../../report/method.js";
import type { InitResult } from "./init.js";

export function viewInit({ study, bar, inputs }: InitResult): View {
  return {
    title: "New study",
    paths: [study, bar],
    subtitle: subtitleOf(inputs),
    sections: [
      ...openingSections({
        headline: `Wrote ${study} and ${bar}.`,
        next: say`put your own numbers in the bar, lock it with \`recut register ${shellWord(bar)}\`, and run \`recut study ${shellWord(study)} --html report.html\`.`,
      }),
    ],
  };
}
