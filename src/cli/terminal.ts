import { fileError } from "../base/input-error.js";
import { meter } from "../io/files/progress.js";
import { writeToDescriptor } from "../io/files/streams.js";

/** Writes all of a text to standard output, or fails. */
export function print(text: string): void {
  try {
    writeToDescriptor(1, text);
  } catch (error) {
    throw fileError("standard output", "write", error);
  }
}

let isShown = false;

export function clearProgress(): void {
  if (isShown) process.stderr.write("\r\x1b[K");
  isShown = false;
}

export function showStatus(text: string): void {
  if (!process.stderr.isTTY) return;
  clearProgress();
  // A line that wraps could not be taken back.
  process.stderr.write(text.slice(0, (process.stderr.columns || 80) - 1));
  isShown = true;
}

/** On a terminal, a read that lasts over a second shows how far it is. */
export function showProgress(): void {
  if (!process.stderr.isTTY) return;
  let wasReading = false;
  setInterval(() => {
    const [read = 0, total = 0] = [...meter].map((bytes) => Math.floor(Number(bytes) / 1e6));
    if (read < total) showStatus(`Reading: ${read} of ${total} MB`);
    else if (wasReading) clearProgress();
    wasReading = read < total;
  }, 1000).unref();
}
