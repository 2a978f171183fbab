import { FieldFinder } from "../../io/records/field-finder.js";
import type { Native } from "../../io/records/harness.js";
import { unpack } from "../../io/records/records.js";
import { pickForSide } from "../../io/records/sides.js";
import { fieldSpecs, listSides, type ReadOptions } from "../read/options.js";
import { mayBeResponse } from "../read/response-reader.js";
import { AT } from "../read/row-builder.js";
import { isPrintable, listNestedColumns } from "./columns.js";
import { type RunSource, readFirstRows } from "./first-rows.js";
import { type IdColumn, listIdColumns, readOwnIds } from "./id-columns.js";
import { listRowsOfDocument } from "./row-expressions.js";
import { type Grades, listVerdictColumns, settleGrades, type VerdictColumn } from "./verdict-columns.js";

/** What a file's first rows offer for the fields that it lacks. */
export interface Survey extends RunSource {
  readonly name: string;
  readonly rows: readonly Native[];
  /** Expressions for `rows`. Where there is just one, the rows are those that it gives. */
  readonly places: readonly string[];
  /** Its ids, where it has them as it is. */
  readonly ownIds: ReadonlySet<string | null> | undefined;
  readonly ids: readonly IdColumn[];
  readonly verdicts: readonly VerdictColumn[];
  /** Empty where the file needs none, and undefined where the rows do not settle them. */
  readonly grades: Grades | undefined;
  readonly answerPath: string | undefined;
}

/** Each takes another reading of the file. */
const MOST_PLACES = 6;
const WHOLE_DOCUMENT = [{ recognises: () => true, rowsPath: [] }];

async function surveyRows(file: RunSource, options: ReadOptions, places: readonly string[] = []): Promise<Survey> {
  const rows = await readFirstRows(file, places[0] ? { ...options, rows: places[0] } : options);
  const specs = fieldSpecs(file.role, options.fields);
  const finder = new FieldFinder(specs);
  const found = rows.map((row) => [...finder.find(row)]);
  const hasVerdict =
    finder.isFound(AT.verdict) ||
    finder.isFound(AT.pass_probability) ||
    found.some((values) => mayBeResponse(values[AT.first_verdict]) || mayBeResponse(values[AT.probability]));
  const needsVerdict = file.role !== "questions" && !hasVerdict;
  const ownIds = readOwnIds(found.map((values) => values[AT.id]));
  const columns = ownIds && !needsVerdict ? [] : listNestedColumns(rows);
  const verdicts = needsVerdict ? await listVerdictColumns(columns, file.role, options) : [];
  const grades = needsVerdict ? settleGrades(verdicts, file.role) : {};
  const ids = ownIds ? [] : listIdColumns(columns);
  const { name } = unpack(file.source, file.role);
  return { ...file, name, rows, places, ownIds, ids, verdicts, grades, answerPath: finder.found.answer };
}

/** Looks at the rows as they are or, in a JSON document, at each place that may hold them. */
export async function surveyFile(file: RunSource, options: ReadOptions): Promise<Survey> {
  const plain = await surveyRows(file, options);
  const hasItsRows = plain.rows.length > 1 || pickForSide(options.rows, listSides(file.role)) !== undefined;
  if (hasItsRows || (plain.ownIds && plain.grades)) return plain;
  const [document, more] = await readFirstRows(
    file,
    { format: options.format, encoding: options.encoding },
    WHOLE_DOCUMENT,
  );
  const places = document && !more ? listRowsOfDocument(document).filter(isPrintable) : [];
  const tried = places.length > MOST_PLACES ? [] : places;
  const surveys = await Promise.all(tried.map((place) => surveyRows(file, options, [place])));
  const [only, rival] = surveys.length === 1 ? surveys : surveys.filter(({ grades }) => grades);
  return only && !rival ? only : { ...plain, places };
}
