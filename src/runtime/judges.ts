import { createHash } from "node:crypto";
import { InputError } from "../base/input-error.js";
import type { Scale } from "../base/scale.js";
import type { Stage } from "../base/verdict.js";
import { canonicalJson, quote } from "../base/words.js";
import type { BatchControl } from "./batch.js";
import { Breaker } from "./breaker.js";
import { isSetupsFault } from "./failures.js";
import type { GradedRow } from "./log-row.js";
import { type RequestWriter, readAndNameImages } from "./name-images.js";
import { type Call, type Grader, hasAnswered, readAnswer } from "./stage.js";
import { requireTimeout, withinTime } from "./time-limit.js";

/** Either judge may be left out where it is never asked. */
export type Stages<Input> = { readonly [Role in Stage]?: Grader<Input, unknown> | undefined };

export type RequestHash = Pick<GradedRow, "request_hash" | "request_hash_of">;

/** Copies the plain data in a value. `structuredClone` would throw on a function, and strip an instance of its class. */
export function copyOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyOf(part)])) as Value;
}

/** The two judges, and the rules for their failures that every way of grading shares. */
export class Judges<Input> {
  readonly hasWorked: Record<Stage, boolean> = { first: false, reference: false };

  constructor(
    private readonly stages: Stages<Input>,
    private readonly scale: Scale,
    private readonly timeoutMs: number = 120_000,
  ) {
    requireTimeout(timeoutMs);
  }

  /** Of the stage's request or, where it has none, of the item. */
  async hashRequest(stage: Stage, original: Input): Promise<RequestHash> {
    const [grader, item] = [this.stages[stage], copyOf(original)];
    const writer: RequestWriter<Input> | undefined = grader?.request;
    const body = writer?.readingBlobs ? await writer.readingBlobs(item) : grader?.request?.(item);
    const request = body ?? canonicalJson(item);
    if (typeof request !== "string") throw new InputError(`A request is ${quote(request)}; expected its body as text.`);
    return {
      request_hash: createHash("sha256")
        .update(await readAndNameImages(request, item))
        .digest("hex"),
      ...(request !== body && { request_hash_of: "item" }),
    };
  }

  /** Each batch counts its own failures. */
  openBreaker(stage: Stage): Breaker {
    return stage === "first" ? new Breaker("cheap") : new Breaker("trusted", () => !this.hasWorked.reference);
  }

  /** Never throws: a failure is part of the result. A fault of the setup would fail every call, so it stops the batch. */
  async ask(stage: Stage, item: Input, control: BatchControl): Promise<Call> {
    const grader = this.stages[stage] as Grader<Input, unknown>;
    const call = await withinTime(this.timeoutMs, control.signal, (signal) => grader.grade(item, { signal }))
      .then((answer) => readAnswer(answer, stage === "first", this.scale))
      .catch((error): Call => ({ error: error ?? new Error("the call failed"), threw: true }));
    if (hasAnswered(call)) this.hasWorked[stage] = true;
    else if (isSetupsFault(call.error)) control.stop(call.error);
    return call;
  }
}
