import { hash } from "node:crypto";
import type { InputInfo } from "../base/result.js";
import { listHeads } from "../io/records/paths.js";
import { deepeval } from "./deepeval.js";
import { promptfoo } from "./promptfoo.js";

/** Their logs have no lasting ids, so a test is known by its own text, which often holds the answer. */
const KNOWN_BY_TEXT = [promptfoo.name, deepeval.name];

function hasTextIds({ format, fields }: InputInfo): boolean {
  return KNOWN_BY_TEXT.some((name) => format.includes(name)) && listHeads(fields.id ?? "id").includes("id");
}

/**
 * How results name the rows of these inputs. An id made of text is hashed only here, on its way out, so that it still
 * joins the tables and label sheets that hold it.
 */
export function nameRowsOf(inputs: readonly InputInfo[]): (id: string) => string {
  return inputs.some(hasTextIds) ? (id) => `test-${hash("sha256", id).slice(0, 12)}` : (id) => id;
}
