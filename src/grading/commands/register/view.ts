import { option, say } from "../../../base/message.js";
import { list } from "../../../base/words.js";
import type { View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { hideFolders } from "../../../report/method.js";
import { recordBlocks } from "../../blocks/review.js";
import type { RegisterResult } from "./register.js";

export function viewRegister(result: RegisterResult): View {
  const { action, bar, lock } = result;
  const last = bar.amendments.at(-1);
  const done = {
    registered: "The bar is registered.",
    amended: `The amendment is recorded as ${last?.direction}, and every later report will show it.`,
    noted: "The bar is unchanged, and more runs are recorded as already seen.",
    unchanged: "The bar is already registered as it stands, so nothing was written.",
  }[action];
  const answer = {
    headline: done,
    support: [
      bar.seen.length > 0 && `Declared as already seen: ${list(hideFolders(bar.seen.map(({ name }) => name)))}.`,
      last?.namesSeen === false &&
        last.direction !== "tightened" &&
        say`It names no run that prompted it, so a run that meets only the amended bar is inconclusive until you add those with ${option("seen", ["RUN"])}.`,
    ],
    next: `commit and share ${lock} with the bar before the eval runs, since a lock that only you hold proves little to others.`,
    more: recordBlocks(bar),
  };
  return frame(result, { title: "Registration", paths: [lock], answer });
}
