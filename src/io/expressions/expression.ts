import type { JSONValue } from "@jmespath-community/jmespath";
import { InputError } from "../../base/input-error.js";
import { MessageSet, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import { quote, suggest } from "../../base/words.js";
import { RecordError } from "../files/place.js";
import { hasLostDigits } from "../formats/json-text.js";
import { USE_TO_NUMBER } from "./arithmetic.js";
import { buildInterpreter, parse } from "./interpreter.js";
import { type Node, NULL } from "./logic.js";
import { quoteStep, type Step } from "./step.js";

/** Enough of the keys beside a name that is absent to tell a misspelling. */
const MOST_NEIGHBOURS = 200;

function listNodes(part: unknown): Node[] {
  if (Array.isArray(part)) return part.flatMap(listNodes);
  if (!isRecord(part)) return [];
  const node = part as unknown as Node;
  if (node.type === "Literal") return [node];
  // `$.id` reads one column, where a bare `$` may read any.
  if (node.type === "Subexpression" && node.left.type === "Root") return listNodes(node.right);
  return [node, ...Object.values(part).flatMap(listNodes)];
}

function isBareBoolean(node: Node): boolean {
  return node.type === "Field" && /^(true|false)$/i.test(node.name);
}

function requireRunnable(nodes: readonly Node[], functions: readonly string[]): void {
  for (const node of nodes) {
    if (node.type === "Function" && !functions.includes(node.name))
      throw new Error(`there is no function ${quote(node.name)}. ${suggest(node.name, functions).slice(0, -1)}`);
    const word = node.type === "Comparator" && [node.left, node.right].find(isBareBoolean);
    if (word) throw new Error("a bare true or false names a column. For the value, put it between backticks");
    if (node.type === "Literal" && hasLostDigits(node.value))
      throw new Error("a number in it is too long to keep its digits. Compare it as text, with to_string(…)");
  }
}

/** One step's JMESPath, compiled. Since an absent name is null and no error, it notes which names it has met. */
export class Expression {
  /** Every key that it mentions, at any depth. */
  readonly names: ReadonlySet<string>;
  /** Whether it may read columns that it does not name, as `values(@)` does. */
  readonly readsAll: boolean;
  /** Where it has taken one of two readings. */
  readonly warnings = new MessageSet();
  private readonly tree: Node;
  private readonly interpreter = buildInterpreter({
    lookUp: (name, holder) => this.lookUp(name, holder),
    warn: (doubt) => this.warnings.add(say`${quoteStep(this.step)} ${doubt}`),
  });
  private readonly found = new Set<string>();
  private readonly neighbours = new Map<string, Set<string>>();
  /** The object that was last looked into, which is where a fault lies. */
  private lastObject: unknown;

  constructor(readonly step: Step) {
    try {
      this.tree = parse(step.text);
      requireRunnable(listNodes(this.tree), this.interpreter.runtime.getRegistered());
    } catch (error) {
      const { message } = error as Error;
      const hint = /\(?Number\)?/.test(message) ? " In JMESPath a number stands between backticks: `1`." : "";
      throw new InputError(say`Cannot read ${quoteStep(step)}: ${message.replace(/\.$/, "")}.${hint}`);
    }
    const nodes = listNodes(this.tree);
    this.names = new Set(nodes.flatMap((node) => (node.type === "Field" && node.name !== NULL ? node.name : [])));
    this.readsAll = nodes.some(({ type }) => type === "Current" || type === "Root" || type === "ValueProjection");
  }

  evaluate(record: unknown): unknown {
    this.lastObject = record;
    try {
      return this.interpreter.search(this.tree, record as JSONValue) ?? null;
    } catch (error) {
      // Such as `lower(label)` in a file with no labels, which a shared step leaves alone.
      if (this.step.side === undefined && this.hasFoundNothing && this.neighbours.size > 0) return null;
      const message = (error as Error).message.replace(/\.$/, "");
      const within = this.lastObject === record ? "" : ` near ${quote(this.lastObject)}`;
      const wantsNumber = /expected argument \d+ to be type \((Array<)?number.*received type (string|array)/.test(
        message,
      );
      throw new RecordError(
        say`${quoteStep(this.step)} failed${within}: ${message}.${wantsNumber ? ` ${USE_TO_NUMBER}.` : ""}`,
      );
    }
  }

  /** True while the records have had none of the names that it reads. */
  get hasFoundNothing(): boolean {
    return this.names.size > 0 && this.found.size === 0;
  }

  /** The names that it has looked for and never met, each with the keys that stood in its place. */
  get absent(): { name: string; neighbours: string[] }[] {
    return [...this.neighbours].flatMap(([name, keys]) =>
      this.found.has(name) ? [] : { name, neighbours: [...keys] },
    );
  }

  private lookUp(name: string, holder: unknown): unknown {
    if (!isRecord(holder)) return null;
    this.lastObject = holder;
    // A row from memory may inherit its columns, but `constructor` is not one.
    if (Object.hasOwn(holder, name) || (name in holder && !(name in Object.prototype))) {
      this.found.add(name);
      return Number.isNaN(holder[name]) ? null : (holder[name] ?? null);
    }
    if (name === NULL || this.found.has(name)) return null;
    const keys = this.neighbours.get(name) ?? new Set();
    this.neighbours.set(name, keys);
    for (const key in holder) {
      if (keys.size === MOST_NEIGHBOURS) break;
      keys.add(key);
    }
    return null;
  }
}
