import { InputError, LayoutError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { sharingPipes } from "../../io/files/pipes.js";
import { RecordError } from "../../io/files/place.js";
import { unpack } from "../../io/records/records.js";
import type { PlannedFile, PlannedReading } from "../read/plan.js";

/** Rows from a generator are gone once they have been read. Answers need no verdict, which a proposal looks for. */
function canBeSurveyed({ source, plan }: PlannedFile): boolean {
  const { from } = unpack(source, plan.role);
  return plan.role !== "answers" && (typeof from === "string" || Array.isArray(from));
}

/**
 * Runs `read`. Where it finds no rows, id or verdict in one of the files, the error ends in the options that their first
 * rows settle, or the columns to choose from. Options are never applied: only the user knows which column is which grader's.
 */
export function proposingOptions<Value>(reading: PlannedReading, read: () => Promise<Value>): Promise<Value> {
  return sharingPipes(async () => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof LayoutError && reading.files.every(canBeSurveyed))) throw error;
      const { advise } = await import("./advise.js");
      const advice = await advise(reading).catch((fault: unknown) => {
        // A fault further on in the file must not hide the first.
        if (!(fault instanceof RecordError)) throw fault;
      });
      throw advice === undefined ? error : new InputError(say`${error.finding} ${advice}`);
    }
  });
}
