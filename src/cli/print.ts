import { fileError } from "../base/input-error.js";
import { writeToDescriptor } from "../io/files/streams.js";

/** Writes all of a text to standard output, or fails. */
export function print(text: string): void {
  try {
    writeToDescriptor(1, text);
  } catch (error) {
    throw fileError("standard output", "write", error);
  }
}
