/** The days, in UTC, of the first and the last call. */
export interface Period {
  readonly from: string;
  readonly to: string;
}

/** Logs count from 1970 in seconds, milliseconds, microseconds or nanoseconds. Only one gives a likely year. */
const TO_MILLISECONDS = [1e3, 1, 1e-3, 1e-6];
const [EARLIEST, LATEST] = [Date.UTC(2020, 0), Date.UTC(2200, 0)];

/** In milliseconds. */
export function toDate(time: number | undefined): number | undefined {
  if (time === undefined) return undefined;
  return TO_MILLISECONDS.map((factor) => time * factor).find((date) => date >= EARLIEST && date < LATEST);
}

/** Null unless every call has a date. */
export function findPeriod(times: readonly (number | undefined)[]): Period | null {
  const dates = times.flatMap((time) => toDate(time) ?? []).sort((a, b) => a - b);
  if (dates.length === 0 || dates.length < times.length) return null;
  const toDay = (date: number | undefined): string => new Date(Number(date)).toISOString().slice(0, 10);
  return { from: toDay(dates[0]), to: toDay(dates.at(-1)) };
}
