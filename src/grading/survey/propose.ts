import { InputError, LayoutError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { sharingPipes } from "../../io/files/pipes.js";
import { RecordError } from "../../io/files/place.js";
import { unpack } from "../../io/records/records.js";
import type { ReadOptions } from "../read/options.js";
import type { RunSource } from "./first-rows.js";

/** Rows from a generator are gone once they have been read. */
function canReadAgain({ source, role }: RunSource): boolean {
  const { from } = unpack(source, role);
  return typeof from === "string" || Array.isArray(from);
}

/**
 * Runs `read`. Where it finds no rows, id or verdict in one of the files, the error ends in the options that their first
 * rows settle, or the columns to choose from. Options are never applied: only the user knows which column is which grader's.
 */
export function proposingOptions<Value>(
  files: readonly RunSource[],
  options: ReadOptions,
  read: () => Promise<Value>,
): Promise<Value> {
  return sharingPipes(async () => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof LayoutError && files.every(canReadAgain))) throw error;
      const { advise } = await import("./advise.js");
      // A repeat is read with the reference's settings.
      const distinct = files.filter(({ role }) => role !== "repeat");
      const advice = await advise(distinct, options).catch((fault: unknown) => {
        // A fault further on in the file must not hide the first.
        if (!(fault instanceof RecordError)) throw fault;
      });
      throw advice === undefined ? error : new InputError(say`${error.finding} ${advice}`);
    }
  });
}
