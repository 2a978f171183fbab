import { isRecord, listOf, recordOf } from "../../base/objects.js";
import { quote } from "../../base/words.js";

/** Where an API's reply keeps its paging marks, if not at its top. */
const HOLDERS = [
  "meta",
  "pagination",
  "cursors",
  "metadata",
  "response_metadata",
  "paging",
  "pageInfo",
  "page_info",
  "links",
  "_links",
];
const HAS_MORE = /^has_?(more|next(_?page)?)$/i;
/** As Braintrust, Langfuse, Phoenix, MLflow and the clouds' own APIs name the way to the next page. */
const NEXT_PAGE = /^(cursor|(@odata\.)?next_?(cursor|page|link|token|page_?token))$/i;

function listMarks(page: Record<string, unknown>): Record<string, unknown> {
  return Object.assign({}, page, ...HOLDERS.map((key) => recordOf(page[key])));
}

/** The key that says that another page follows. */
function findMore(page: Record<string, unknown>, marks: Record<string, unknown> = listMarks(page)): string | undefined {
  const keys = Object.keys(marks);
  const flag = keys.find((key) => HAS_MORE.test(key) && typeof marks[key] === "boolean");
  if (flag) return marks[flag] ? flag : undefined;
  // At the top, a bare `next` could be any column, unless it is an address.
  if (marks.next && (marks.next !== page.next || /^(https?:|[/?])/.test(String(marks.next)))) return "next";
  return keys.find((key) => NEXT_PAGE.test(key) && typeof marks[key] === "string" && marks[key] !== "");
}

/** Whether a record that is no row is a page of rows, with more to follow. */
export function isEarlierPage(record: unknown): boolean {
  const page = recordOf(record);
  return Object.values(page).some((value) => isRecord(listOf(value)[0])) && findMore(page) !== undefined;
}

/** An API's last page may have nothing in its list, and is then no row itself. */
export function isEmptyPage(document: unknown): boolean {
  const parts = Object.entries(recordOf(document)).flatMap(([key, value]) =>
    typeof value === "object" && value !== null && !HOLDERS.includes(key) ? [value] : [],
  );
  return parts.length === 1 && Array.isArray(parts[0]) && parts[0].length === 0;
}

/** Tells whether the pages of an API's reply are all there. Their files may be in any order. */
export class Pages {
  private more: string | undefined;
  private hasLast = false;
  private readonly numbers = new Set<number>();
  private total = 0;

  /** Takes whatever holds rows, which may be no page. */
  add(holder: unknown): void {
    if (Array.isArray(holder)) for (const item of holder) this.add(item);
    // Past a last page, only numbered ones can still show a gap. This spares a look at each line of a long file.
    if (!isRecord(holder) || (this.hasLast && this.total === 0)) return;
    if (!Object.values(holder).some(Array.isArray)) return;
    const marks = listMarks(holder);
    const { offset, limit, total } = marks;
    const byOffset = typeof total === "number" && Number(limit) > 0 ? Math.ceil(total / Number(limit)) : undefined;
    const { page = offset, totalPages = marks.total_pages ?? byOffset } = marks;
    if (typeof page === "number" && typeof totalPages === "number") {
      this.numbers.add(page);
      this.total = Math.max(this.total, totalPages);
    }
    const more = findMore(holder, marks);
    this.more ??= more;
    this.hasLast ||= more === undefined;
  }

  /** What is missing, in words that follow the source's name. */
  get gap(): string | undefined {
    if (this.numbers.size < this.total) return `holds ${this.numbers.size} of ${this.total} pages.`;
    if (this.more === undefined || this.hasLast) return undefined;
    return `lacks its last page: ${quote(this.more)} says that more rows follow.`;
  }
}
