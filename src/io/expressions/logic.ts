import type { compile } from "@jmespath-community/jmespath";
import { isBlank, isMissing } from "../../base/missing.js";
import { quote } from "../../base/words.js";
import { calculate, requireComparable } from "./arithmetic.js";
import {
  isFilled,
  looksFalse,
  readBoolean,
  readCondition,
  readFilterTest,
  suggestComparison,
  type Truth,
} from "./conditions.js";

export type Node = ReturnType<typeof compile>;
type Pair = { readonly left: Node; readonly right: Node };
type Comparison = Extract<Node, { type: "Comparator" }>;

/** JMESPath has no such word, so `met != null` compares with a column that is meant to be absent. */
export const NULL = "null";

const NAMES_AN_ID = /(^|[\W_])(id|Id|ID)"?$|[a-z](Id|ID)"?$/;

/** What a condition needs of the interpreter, for the value at hand. */
export interface Evaluator {
  evaluate(node: Node): unknown;
  areEqual(left: unknown, right: unknown): boolean;
  warn(doubt: string): void;
}

export function isNull(node: Node): boolean {
  return (node.type === "Field" && node.name === NULL) || (node.type === "Literal" && isBlank(node.value));
}

/** A column or a path, as the user would write it; an ellipsis for anything else. */
function writePath(node: Node): string {
  if (node.type === "Field") return /^[A-Za-z_]\w*$/.test(node.name) ? node.name : JSON.stringify(node.name);
  return node.type === "Subexpression" ? `${writePath(node.left)}.${writePath(node.right)}` : "…";
}

function isCondition(node: Node): boolean {
  if (node.type === "OrExpression") return node.right.type !== "Literal" && [node.left, node.right].some(isCondition);
  return node.type === "Comparator" || node.type === "NotExpression" || node.type === "AndExpression";
}

/** Where one of these gives null, something that it needed was missing. */
function isCalculated(node: Node): boolean {
  return isCondition(node) || node.type === "Arithmetic" || node.type === "Unary";
}

/** In `score && score > …` the left asks only whether there is a score. */
function isGuard({ left, right }: Pair): boolean {
  return !isCondition(left) && JSON.stringify(right).includes(JSON.stringify(left));
}

/** The `test && 'pass'` of `test && 'pass' || 'fail'`, after which a literal is the other branch. */
function endsInBranch(node: Node): boolean {
  if (node.type === "OrExpression") return endsInBranch(node.right);
  return node.type === "AndExpression" && node.right.type === "Literal";
}

/** `x || 'default'`, which says what a missing value is to count as. */
function isDefault({ left, right }: Pair): boolean {
  return right.type === "Literal" && !endsInBranch(left);
}

/**
 * Three-valued logic (Kleene's, as in SQL): a condition is unknown where a missing value could have changed it. In a
 * filter, a bare name and `==` keep JMESPath's two values, so that `[?!error]` keeps the rows that have none.
 */
export class Logic {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly isFilter: boolean,
  ) {}

  test(node: Node): Truth {
    if (node.type === "Comparator") return this.compare(node);
    if (node.type === "NotExpression") {
      const operand = this.test(node.child);
      return operand === null ? null : !operand;
    }
    if (node.type === "AndExpression") return this.join(false, this.testLeft(node), node.right);
    if (node.type === "OrExpression" && !isDefault(node)) return this.join(true, this.test(node.left), node.right);
    return this.read(node, this.evaluator.evaluate(node));
  }

  /** `a && b` as a value, which is b's own where a holds. */
  pickAnd(node: Pair): unknown {
    const left = this.testLeft(node);
    if (left === false) return false;
    const right = this.evaluator.evaluate(node.right);
    if (left) return right;
    return !isGuard(node) && readBoolean(right) === false ? false : null;
  }

  /** `a || b` as a value: a default, either of two conditions, or the first of two values. */
  pickOr(node: Node & Pair): unknown {
    const { evaluate } = this.evaluator;
    if (node.right.type === "Literal") {
      const left = evaluate(node.left);
      if (left === null && !isDefault(node)) return null;
      return isFilled(left) ? left : node.right.value;
    }
    if (!isCondition(node)) return this.pickFirst(node);
    const left = this.pickAlternative(node.left);
    if (isFilled(left)) return left;
    const right = evaluate(node.right);
    return left === false || readBoolean(right) === true ? right : null;
  }

  /** The left of `||` among conditions. In `test && value || other` it may be any value. */
  private pickAlternative(node: Node): unknown {
    if (node.type !== "AndExpression" && node.type !== "OrExpression") return this.test(node);
    const value = this.evaluator.evaluate(node);
    const mayBeFlag = !endsInBranch(node) && (isMissing(value) || looksFalse(value));
    return mayBeFlag ? readCondition(value, writePath(node.right)) : value;
  }

  /** Two bare values may be flags, of which either will do, or one may stand in for the other. */
  private pickFirst(node: Pair): unknown {
    const left = this.evaluator.evaluate(node.left);
    const hasLeft = !isMissing(left) && isFilled(left);
    if (hasLeft && !looksFalse(left)) return left;
    const right = this.evaluator.evaluate(node.right);
    const [first, second] = [writePath(node.left), writePath(node.right)];
    const onFirst = `For the first that has a value, write not_null(${first}, ${second})`;
    if (isMissing(left) && readBoolean(right) === false) {
      this.evaluator.warn(`gave null where ${first} is missing and ${second} is false. ${onFirst}.`);
      return null;
    }
    const areBooleans = readBoolean(left) === false && (isMissing(right) || readBoolean(right) !== undefined);
    if (areBooleans) return right;
    const readingsDiffer = hasLeft ? !looksFalse(right) : isMissing(left) && looksFalse(right);
    if (!readingsDiffer) return hasLeft ? left : right;
    const doubtful = hasLeft ? left : right;
    throw new Error(
      `beside ||, ${quote(doubtful)} may be a value or mean false. ${onFirst}; ` +
        `for either of two flags, ${suggestComparison(doubtful, first)} || ${suggestComparison(doubtful, second)}`,
    );
  }

  /** `decisive` settles the matter alone: true for `||`, and false for `&&`. */
  private join(decisive: boolean, left: Truth, rightNode: Node): Truth {
    if (left === decisive) return decisive;
    const right = this.test(rightNode);
    return right === decisive || left !== null ? right : null;
  }

  private testLeft(node: Pair): Truth {
    if (isCondition(node.left)) return this.test(node.left);
    const value = this.evaluator.evaluate(node.left);
    const isPlain = isMissing(value) || typeof value === "boolean";
    return isPlain || !isGuard(node) ? this.read(node.left, value) : isFilled(value);
  }

  private read(node: Node, value: unknown): Truth {
    if (typeof value === "boolean") return value;
    const name = writePath(node);
    if (!this.isFilter) return readCondition(value, name);
    // An id of 0 is no flag, so `[?id]` can only ask whether there is one.
    return NAMES_AN_ID.test(name) ? isFilled(value) : readFilterTest(value, name);
  }

  private compare({ name, left: leftNode, right: rightNode }: Comparison): Truth {
    const [left, right] = [this.evaluateSide(leftNode), this.evaluateSide(rightNode)];
    if (name !== "EQ" && name !== "NE") return calculate(name, left, right) as Truth;
    const wantsEqual = name === "EQ";
    if (isNull(leftNode) || isNull(rightNode)) return (isBlank(left) && isBlank(right)) === wantsEqual;
    const lacksValue = typeof left === "string" && typeof right === "string" ? isBlank : isMissing;
    const mayBeUnknown = !this.isFilter || isCalculated(leftNode) || isCalculated(rightNode);
    if (mayBeUnknown && (lacksValue(left) || lacksValue(right))) return null;
    requireComparable(left, right);
    return this.evaluator.areEqual(left, right) === wantsEqual;
  }

  private evaluateSide(node: Node): unknown {
    return node.type === "Comparator" || node.type === "NotExpression"
      ? this.test(node)
      : this.evaluator.evaluate(node);
  }
}
