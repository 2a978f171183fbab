import { Matrix, pseudoInverse } from "ml-matrix";
import { median } from "simple-statistics";
import type { ResultOf } from "../../../base/result.js";
import { sum } from "../../../stats/counts.js";
import { findTariff, priceCall } from "../../pricing/prices.js";
import { byKind, TOKEN_KINDS, type TokenKind, type Usage } from "../../pricing/usage.js";

export interface BilledCall {
  readonly model: string;
  /** Its file and line. */
  readonly place: string;
  readonly usage: Usage;
  readonly oneHourWrites: number;
  readonly cost: number | null;
  /** Why it says nothing of the rates, if so. */
  readonly unusable: string | null;
}

export interface Misfit {
  readonly model: string;
  readonly place: string;
  readonly cost: number | null;
  readonly expected: number | null;
  readonly reason: string;
}

export interface ModelRates {
  readonly model: string;
  readonly calls: number;
  /** The calls that the rates rest on. */
  readonly fitted: number;
  /** Dollars a million tokens. Null where the calls do not determine one. */
  readonly rates: Readonly<Record<TokenKind, number | null>>;
  /** The rates that rest on a call which no other can check, so that any extra charge on it would go unseen. */
  readonly unchecked: readonly TokenKind[];
  /** Over all usable calls. Null where there are no more calls than unknowns, since any rates then fit. */
  readonly medianRelativeError: number | null;
}

export interface BillingResult extends ResultOf<"billing"> {
  readonly models: readonly ModelRates[];
  readonly misfits: readonly Misfit[];
}

/** A call misfits where it is off by more than this, and by more than several times the usual error. */
export const TOLERANCE = 0.01;
/** Past this median error, no one set of rates explains the bills. */
export const MOST_MEDIAN_ERROR = 0.05;
const REWEIGHTINGS = 60;

interface Fit {
  readonly rates: number[];
  /** The diagonal of (AᵀA)⁺, for standard errors. */
  readonly spread: number[];
  /** 1 for a rate that the calls pin down, and less for one that could trade against another. */
  readonly determined: number[];
  /** How far each rate moves with a line's bill, and the line's leverage: 1 where the fit must pass through it. */
  influenceOf(line: number[]): { moves: number[]; leverage: number };
}

/** Weighted least squares of `lines · rates = 1`, through the normal equations scaled to a unit diagonal. */
function solve(lines: readonly number[][], weights: readonly number[]): Fit {
  const indexes = TOKEN_KINDS.map((_, index) => index);
  const moment = (term: (line: number[]) => number): number =>
    lines.reduce((total, line, at) => total + (weights[at] as number) * term(line), 0);
  const scales = indexes.map((i) => Math.sqrt(moment((line) => (line[i] as number) ** 2)) || 1);
  const scaled = (line: number[], i: number): number => (line[i] as number) / (scales[i] as number);
  const gram = new Matrix(indexes.map((i) => indexes.map((j) => moment((line) => scaled(line, i) * scaled(line, j)))));
  const inverse = pseudoInverse(gram, 1e-11);
  const solution = inverse.mmul(Matrix.columnVector(indexes.map((i) => moment((line) => scaled(line, i))))).to1DArray();
  return {
    rates: solution.map((rate, i) => rate / (scales[i] as number)),
    spread: inverse.diag().map((value, i) => value / (scales[i] as number) ** 2),
    determined: inverse.mmul(gram).diag(),
    influenceOf(line) {
      const moves = indexes.map((i) => sum(indexes.map((j) => inverse.get(i, j) * scaled(line, j))));
      return { moves, leverage: sum(moves.map((move, i) => move * scaled(line, i))) };
    },
  };
}

/**
 * Fits relative errors, so that small calls count. Least absolute deviations (by reweighting) find the calls that carry
 * some other charge, and least squares on the rest gives the rates.
 */
function fitRates(model: string, calls: readonly BilledCall[]): { rates: ModelRates; misfits: Misfit[] } {
  const usable = calls.filter(({ unusable }) => unusable === null);
  const lines = usable.map(({ usage, cost }) => TOKEN_KINDS.map((kind) => usage[kind] / 1e6 / (cost as number)));
  const errorsOf = ({ rates }: Fit): number[] =>
    lines.map((line) => sum(line.map((tokens, i) => tokens * (rates[i] as number))) - 1);
  const weighEqually = lines.map(() => 1);
  let fit = solve(lines, weighEqually);
  for (let step = 0; step < REWEIGHTINGS && errorsOf(fit).some((error) => Math.abs(error) > TOLERANCE); step += 1) {
    const weights = errorsOf(fit).map((error) => 1 / Math.max(1e-4, Math.abs(error)));
    fit = solve(lines, weights);
  }
  const rough = errorsOf(fit).map(Math.abs);
  const limit = rough.length > 0 ? Math.max(TOLERANCE, Math.min(6 * median(rough), 2 * MOST_MEDIAN_ERROR)) : 0;
  const fits = rough.map((error) => error <= limit);
  fit = solve(lines, fits.map(Number));

  const errors = errorsOf(fit);
  const fitted = fits.filter(Boolean).length;
  const spare = fitted - Math.round(sum(fit.determined));
  const variance = spare > 0 ? sum(errors.map((error, at) => (fits[at] ? error ** 2 : 0))) / spare : 0;
  const isImpossible = fit.rates.some(
    (rate, i) => (fit.determined[i] as number) > 0.999999 && rate < -1e-6 && spare <= 0,
  );
  const medianRelativeError = spare > 0 ? median(errors.map(Math.abs)) : null;
  const lone = lines
    .flatMap((line, at) => (fits[at] ? fit.influenceOf(line) : []))
    .filter(({ leverage }) => leverage > 0.999999);
  const rates = byKind((kind) => {
    const i = TOKEN_KINDS.indexOf(kind);
    const [rate, standardError] = [
      Number((fit.rates[i] as number).toFixed(7)),
      Math.sqrt(variance * (fit.spread[i] as number)),
    ];
    // With misfits and no spare call, nothing says which of the calls are the odd ones.
    const isGuess =
      isImpossible ||
      (medianRelativeError ?? 0) > MOST_MEDIAN_ERROR ||
      (spare <= 0 && fitted < usable.length) ||
      rate < 0 ||
      standardError > Math.max(1e-6, rate / 4);
    return (fit.determined[i] as number) > 0.999999 && !isGuess ? Number(rate.toPrecision(6)) + 0 : null;
  });
  const misfits = [
    ...calls.flatMap(({ place, cost, unusable }) =>
      unusable === null ? [] : { model, place, cost, expected: null, reason: unusable },
    ),
    ...usable.flatMap(({ place, cost }, at) => {
      const error = errors[at] as number;
      const reason = `billed ${error < 0 ? "more" : "less"} than its tokens explain`;
      return fits[at] ? [] : { model, place, cost, expected: (cost as number) * (1 + error), reason };
    }),
  ];
  return {
    rates: {
      model,
      calls: calls.length,
      fitted,
      rates,
      unchecked: TOKEN_KINDS.filter(
        (kind, i) => rates[kind] !== null && lone.some(({ moves }) => Math.abs(moves[i] as number) > 1e-6),
      ),
      medianRelativeError,
    },
    misfits,
  };
}

/** Where a model has too few calls to check one against another, the price table can still show a gross misfit. */
export async function fitAndCheckRates(
  model: string,
  calls: readonly BilledCall[],
): Promise<ReturnType<typeof fitRates>> {
  const fit = fitRates(model, calls);
  const pricing = fit.rates.medianRelativeError === null ? (await findTariff(model))?.() : null;
  if (!pricing) return fit;
  const listed = ({ usage, oneHourWrites }: BilledCall): number => priceCall(pricing, usage, oneHourWrites);
  const isFar = (call: BilledCall): boolean =>
    call.unusable === null && listed(call) > 0 && (call.cost ?? 0) > 2 * listed(call);
  const near = calls.filter((call) => !isFar(call));
  const { rates, misfits } = fitRates(model, near);
  const reason = "billed over twice its tokens' list price";
  const far = calls
    .filter(isFar)
    .map((call) => ({ model, place: call.place, cost: call.cost, expected: listed(call), reason }));
  return { rates: { ...rates, calls: calls.length }, misfits: [...misfits, ...far] };
}
