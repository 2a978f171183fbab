import { DuckDBInstance } from "@duckdb/node-api";

const [path, parquet] = process.argv.slice(2);
const database = await (await DuckDBInstance.create()).connect();
await database.run("COPY (FROM read_json($path)) TO $parquet", { path, parquet });
