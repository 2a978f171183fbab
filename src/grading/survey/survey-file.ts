import { FieldFinder } from "../../io/records/field-finder.js";
import type { Native } from "../../io/records/harness.js";
import { unpack } from "../../io/records/records.js";
import { listSteps } from "../../io/records/reshape-options.js";
import type { PlannedFile } from "../read/plan.js";
import { mayBeResponse } from "../read/response-reader.js";
import { AT } from "../read/row-builder.js";
import { isPrintable, listNestedColumns } from "./columns.js";
import { type IdColumn, listIdColumns, readOwnIds } from "./id-columns.js";
import { readFirstRows } from "./preview.js";
import { listRowsOfDocument } from "./row-expressions.js";
import { type Grades, listVerdictColumns, settleGrades, type VerdictColumn } from "./verdict-columns.js";

/** What a file's first rows offer for the fields that it lacks. */
export interface Survey extends PlannedFile {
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
const WHOLE_DOCUMENT = [{ recognises: () => true, rowsPaths: [[]] }];

function withRowsAt({ source, plan }: PlannedFile, place: string): PlannedFile {
  return { source, plan: { ...plan, steps: [...listSteps({ rows: place }, []), ...plan.steps] } };
}

async function surveyRows(file: PlannedFile, places: readonly string[] = []): Promise<Survey> {
  const { source, plan } = file;
  const rows = await readFirstRows(places[0] ? withRowsAt(file, places[0]) : file);
  const finder = new FieldFinder(plan.fields);
  const found = rows.map((row) => [...finder.find(row)]);
  const hasVerdict =
    finder.isFound(AT.verdict) ||
    finder.isFound(AT.pass_probability) ||
    found.some((values) => mayBeResponse(values[AT.first_verdict]) || mayBeResponse(values[AT.probability]));
  const needsVerdict = plan.role !== "questions" && !hasVerdict;
  const ownIds = readOwnIds(found.map((values) => values[AT.id]));
  const columns = ownIds && !needsVerdict ? [] : listNestedColumns(rows);
  const verdicts = needsVerdict ? await listVerdictColumns(columns, plan) : [];
  const grades = needsVerdict ? settleGrades(verdicts, plan.role) : {};
  const ids = ownIds ? [] : listIdColumns(columns);
  const { name } = unpack(source, plan.role);
  return { ...file, name, rows, places, ownIds, ids, verdicts, grades, answerPath: finder.found.answer };
}

/** Looks at the rows as they are or, in a JSON document, at each place that may hold them. */
export async function surveyFile(file: PlannedFile): Promise<Survey> {
  const { source, plan } = file;
  const plain = await surveyRows(file);
  const hasItsRows = plain.rows.length > 1 || plan.steps.some(({ option }) => option === "rows");
  if (hasItsRows || (plain.ownIds && plain.grades)) return plain;
  const [document, more] = await readFirstRows({ source, plan: { ...plan, steps: [], select: [] } }, WHOLE_DOCUMENT);
  const places = document && !more ? listRowsOfDocument(document).filter(isPrintable) : [];
  const tried = places.length > MOST_PLACES ? [] : places;
  const surveys = await Promise.all(tried.map((place) => surveyRows(file, [place])));
  const [only, rival] = surveys.length === 1 ? surveys : surveys.filter(({ grades }) => grades);
  return only && !rival ? only : { ...plain, places };
}
