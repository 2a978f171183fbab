import {
  asyncBufferFromFile,
  type Compressors,
  type FileMetaData,
  type ParquetParsers,
  type ParquetReadOptions,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../../base/input-error.js";
import { sum } from "../../stats/counts.js";
import { LIMITS } from "../files/limits.js";
import { type Format, orDamaged } from "./format.js";
import { buildRestorer, keepLongDecimals } from "./parquet-values.js";

const KIND = "a Parquet file";

/** polars packs with zstd, whose reference decoder is several times as quick as the library's own. */
async function loadDecompressors({ row_groups }: FileMetaData): Promise<Compressors> {
  if (!row_groups.some(({ columns }) => columns.some(({ meta_data }) => meta_data?.codec === "ZSTD")))
    return compressors;
  const zstd = new (await import("zstddec")).ZSTDDecoder();
  await zstd.init();
  return { ...compressors, ZSTD: (packed, length) => zstd.decode(packed, length) };
}

/** A text of so many bytes is decoded only when its row is read: a row group of such strings keeps the collector busy. */
const LONG_TEXT_BYTES = 64;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const KEEPING_LONG_TEXTS: Partial<ParquetParsers> = {
  stringFromBytes: (bytes) => (bytes?.length < LONG_TEXT_BYTES ? decoder.decode(bytes) : bytes),
};

function decodeKept(cell: unknown): unknown {
  return cell instanceof Uint8Array ? decoder.decode(cell) : cell;
}

function isText({ type, repetition_type }: SchemaElement): boolean {
  return type === "BYTE_ARRAY" && repetition_type !== "REPEATED";
}

/** Some columns of one row group. An object for each of its rows at once would outlive the nursery. */
async function readColumns(
  schema: readonly SchemaElement[],
  options: ParquetReadOptions & { rowStart: number; rowEnd: number },
): Promise<{ name: string; cells: unknown[] }[]> {
  if (schema.length === 0) return [];
  const rows = options.rowEnd - options.rowStart;
  const columns = new Map(schema.map(({ name }) => [name, [] as unknown[]]));
  let filled = 0;
  await parquetRead({
    ...options,
    columns: [...columns.keys()],
    onChunk({ columnName, columnData, rowStart }) {
      filled += columnData.length;
      const cells = columns.get(columnName) ?? [];
      if (columnData.length === rows) columns.set(columnName, columnData as unknown[]);
      else for (let at = 0; at < columnData.length; at += 1) cells[rowStart - options.rowStart + at] = columnData[at];
    },
  });
  if (filled !== rows * columns.size) throw new Error("a column has not one value for each row");
  return [...columns].map(([name, cells]) => ({ name, cells }));
}

/** One row group at a time, and only the columns that are wanted. */
export const parquet: Format = {
  name: "parquet",
  unit: "row",
  async read(input, sink) {
    const file = await asyncBufferFromFile(input.path);
    const metadata = await orDamaged(input, KIND, () => parquetMetadataAsync(file));
    keepLongDecimals(metadata.schema);
    const tree = await orDamaged(input, KIND, () => parquetSchema(metadata));
    const schema = tree.children.map(({ element }) => element);
    const wanted = schema.filter(({ name }, index) => index === 0 || sink.wants(name));
    const [textColumns, otherColumns] = [wanted.filter(isText), wanted.filter((column) => !isText(column))];
    const names = new Set(wanted.map(({ name }) => name));
    const unread = Object.fromEntries(schema.map(({ name }) => [name, undefined]));
    const restore = await orDamaged(input, KIND, () => buildRestorer(tree));
    const decompressors = await loadDecompressors(metadata);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const chunks = group.columns.filter(({ meta_data }) => names.has(meta_data?.path_in_schema?.[0] ?? ""));
      const size = sum(chunks.map(({ meta_data }) => Number(meta_data?.total_uncompressed_size)));
      if (size > LIMITS.rowGroupBytes || Number(group.num_rows) > LIMITS.rows) {
        throw new InputError(
          `${input.name} has a row group past the limit of ${LIMITS.rowGroupBytes / 2 ** 30} GB. Write it with smaller row groups.`,
        );
      }
      const rowEnd = rowStart + Number(group.num_rows);
      const reading = { file, metadata, compressors: decompressors, rowStart, rowEnd };
      const texts = await orDamaged(input, KIND, () =>
        readColumns(textColumns, { ...reading, parsers: KEEPING_LONG_TEXTS }),
      );
      const others = await orDamaged(input, KIND, () => readColumns(otherColumns, reading));
      const toRow = (at: number): object => {
        const row: Record<string, unknown> = { ...unread };
        for (const { name, cells } of texts) row[name] = decodeKept(cells[at]);
        for (const { name, cells } of others) row[name] = cells[at];
        restore?.(row);
        return row;
      };
      for (let place = rowStart; place < rowEnd; place += 1) sink.take(toRow(place - rowStart), place + 1);
      // Let go of them before the next group is read.
      texts.length = 0;
      others.length = 0;
      rowStart = rowEnd;
    }
  },
};
