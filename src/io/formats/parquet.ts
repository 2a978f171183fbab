import {
  asyncBufferFromFile,
  type Compressors,
  type FileMetaData,
  type ParquetReadOptions,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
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

/** One row group's columns, as they are stored. An object for each of its rows at once would outlive the nursery. */
async function readColumns(
  options: ParquetReadOptions & { columns: string[]; rowStart: number; rowEnd: number },
): Promise<{ name: string; cells: unknown[] }[]> {
  const rows = options.rowEnd - options.rowStart;
  const columns = new Map(options.columns.map((name) => [name, new Array<unknown>(rows)]));
  let filled = 0;
  await parquetRead({
    ...options,
    onChunk({ columnName, columnData, rowStart }) {
      const cells = columns.get(columnName) ?? [];
      for (let at = 0; at < columnData.length; at += 1) cells[rowStart - options.rowStart + at] = columnData[at];
      filled += columnData.length;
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
    const columns = schema.map(({ name }) => name).filter((name, index) => index === 0 || sink.wants(name));
    const unread = Object.fromEntries(schema.map(({ name }) => [name, undefined]));
    const restore = await orDamaged(input, KIND, () => buildRestorer(tree));
    const decompressors = await loadDecompressors(metadata);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const chunks = group.columns.filter(({ meta_data }) => columns.includes(meta_data?.path_in_schema?.[0] ?? ""));
      const size = sum(chunks.map(({ meta_data }) => Number(meta_data?.total_uncompressed_size)));
      if (size > LIMITS.rowGroupBytes || Number(group.num_rows) > LIMITS.rows) {
        throw new InputError(
          `${input.name} has a row group past the limit of ${LIMITS.rowGroupBytes / 2 ** 30} GB. Write it with smaller row groups.`,
        );
      }
      const rowEnd = rowStart + Number(group.num_rows);
      const values = await orDamaged(input, KIND, () =>
        readColumns({ file, metadata, compressors: decompressors, columns, rowStart, rowEnd }),
      );
      for (let place = rowStart; place < rowEnd; place += 1) {
        const row: Record<string, unknown> = { ...unread };
        for (const { name, cells } of values) row[name] = cells[place - rowStart];
        restore?.(row);
        sink.take(row, place + 1);
      }
      // Let go of them before the next group is read.
      values.length = 0;
      rowStart = rowEnd;
    }
  },
};
