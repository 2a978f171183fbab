import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../../base/input-error.js";
import { sum } from "../../stats/counts.js";
import { LIMITS } from "../files/limits.js";
import { type Format, orDamaged } from "./format.js";
import { buildRestorer, keepLongDecimals } from "./parquet-values.js";

const KIND = "a Parquet file";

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
      const rows = await orDamaged(input, KIND, () =>
        parquetReadObjects({ file, metadata, columns, compressors, rowStart, rowEnd }),
      );
      for (const [index, row] of rows.entries()) {
        restore?.(row);
        sink.take({ ...unread, ...row }, rowStart + index + 1);
      }
      rowStart = rowEnd;
    }
  },
};
