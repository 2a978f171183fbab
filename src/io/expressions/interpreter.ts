import { compile, type JSONValue, TreeInterpreter, tokenize } from "@jmespath-community/jmespath";
import { isBlank } from "../../base/missing.js";
import { isRecord } from "../../base/objects.js";
import { calculate } from "./arithmetic.js";
import { addFunctions } from "./functions.js";
import { isNull, Logic, type Node } from "./logic.js";

type Interpreter = typeof TreeInterpreter;

/** How an interpreter reaches the expression that it serves. */
interface Host {
  lookUp(name: string, holder: unknown): unknown;
  warn(doubt: string): void;
}

/** Functions that give true or false, and so could make a verdict of a missing value. */
const PREDICATES = ["contains", "starts_with", "ends_with"];

/** The tokens after which a star multiplies, and is no wildcard. */
const OPERAND_END = /Identifier$|^(Literal|Rparen|Rbracket|Rbrace|Current|Root|Variable)$/;

/** The nodes that reach into a value, with the key that holds that value's node. */
const INTO: Readonly<Record<string, string>> = {
  Subexpression: "left",
  IndexExpression: "left",
  Projection: "left",
  FilterProjection: "left",
  ValueProjection: "left",
  Flatten: "child",
};

/** JMESPath reads `!a.b` as `(!a).b`, which is always null. This moves each `!` out, to cover its whole path. */
function widenNot(part: unknown): unknown {
  if (Array.isArray(part)) return part.map(widenNot);
  if (!isRecord(part) || part.type === "Literal") return part;
  const node = Object.fromEntries(Object.entries(part).map(([key, value]) => [key, widenNot(value)]));
  const key = INTO[String(node.type)] ?? "";
  const start = node[key] as Node | undefined;
  return start?.type === "NotExpression" ? { ...start, child: widenNot({ ...node, [key]: start.child }) } : node;
}

/** The library binds `*` tighter than `/`, and reads `a / b * c` as `a / (b * c)`. It gets the sign × right. */
export function parse(text: string): Node {
  const characters = text.split("");
  const tokens = tokenize(text);
  for (const [index, { type, start }] of tokens.entries())
    if (String(type) === "Star" && OPERAND_END.test(tokens[index - 1]?.type ?? "")) characters[start] = "×";
  return widenNot(compile(characters.join(""))) as Node;
}

function toLiteral(value: unknown): Node {
  return { type: "Literal", value: value as JSONValue };
}

/** Gives an interpreter recut's rules for names, numbers and missing values, and leaves it everything else. */
function adapt(interpreter: Interpreter, host: Host): Interpreter {
  const [visitPlainly, withScope] = [interpreter.visit.bind(interpreter), interpreter.withScope.bind(interpreter)];

  function areEqual(left: unknown, right: unknown): boolean {
    return (
      visitPlainly({ type: "Comparator", name: "EQ", left: toLiteral(left), right: toLiteral(right) }, null) === true
    );
  }

  function logicAt(value: JSONValue, { isFilter = false } = {}): Logic {
    return new Logic({ evaluate: (node) => visit(node, value), areEqual, warn: host.warn }, isFilter);
  }

  function filter(node: Extract<Node, { type: "FilterProjection" }>, value: JSONValue): unknown {
    const items = visit(node.left, value);
    if (!Array.isArray(items)) return null;
    return items
      .filter((item) => logicAt(item, { isFilter: true }).test(node.condition))
      .map((item) => visit(node.right, item))
      .filter((result) => result !== null);
  }

  function callPredicate({ name, children }: Extract<Node, { type: "Function" }>, value: JSONValue): unknown {
    const operands = children.map((child) => visit(child, value));
    const lacksOperand = children.some((child, index) => !isNull(child) && isBlank(operands[index]));
    return lacksOperand ? null : interpreter.runtime.callFunction(name, operands as JSONValue[]);
  }

  function visit(node: Node, value: JSONValue): unknown {
    if (node.type === "Field") return host.lookUp(node.name, value);
    if (node.type === "Unary") return calculate(node.operator, 0, visit(node.operand, value));
    if (node.type === "Arithmetic") return calculate(node.operator, visit(node.left, value), visit(node.right, value));
    if (node.type === "Comparator" || node.type === "NotExpression") return logicAt(value).test(node);
    if (node.type === "AndExpression") return logicAt(value).pickAnd(node);
    if (node.type === "OrExpression") return logicAt(value).pickOr(node);
    if (node.type === "FilterProjection") return filter(node, value);
    if (node.type === "Function" && PREDICATES.includes(node.name)) return callPredicate(node, value);
    if (node.type === "Ternary") {
      const condition = logicAt(value).test(node.condition);
      return condition === null ? null : visit(condition ? node.trueExpr : node.falseExpr, value);
    }
    return visitPlainly(node, value);
  }

  interpreter.visit = visit as Interpreter["visit"];
  interpreter.withScope = (scope) => adapt(withScope(scope), host);
  return interpreter;
}

/** A new one, since the instance that the library exports is shared with the program that uses recut. */
export function buildInterpreter(host: Host): Interpreter {
  const interpreter = adapt(new (TreeInterpreter.constructor as new () => Interpreter)(), host);
  addFunctions(interpreter.runtime);
  return interpreter;
}
