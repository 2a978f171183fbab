import { createRequire } from "node:module";
import type { DuckDBConnection } from "@duckdb/node-api";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { shorten } from "../../base/words.js";
import { makeTemporaryFolder } from "../../io/files/leftovers.js";
import { EngineRefusal } from "./refusal.js";

export type Line = Record<string, unknown>;

/** Runs one statement, beside any others. Its lines stay in DuckDB's memory until they are visited. */
export type Query = (sql: string) => Promise<Iterable<Line>>;

/** It is CommonJS, which `import` would first scan for its exports. */
function loadDuckDb(): typeof import("@duckdb/node-api") {
  try {
    return createRequire(import.meta.url)("@duckdb/node-api");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    throw new InputError(
      say`${option("engine")} needs DuckDB, which is not installed. Run "npm install @duckdb/node-api" (about 95 MB) where recut is installed.`,
    );
  }
}

/** A database of its own for `use`. It fetches no extension, and what outgrows memory goes to a temporary folder. */
export async function withDuckDb<Value>(use: (query: Query) => Promise<Value>): Promise<Value> {
  const { DuckDBInstance } = loadDuckDb();
  const folder = makeTemporaryFolder();
  const database = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    // Memory that one step has freed goes back before the next takes more.
    allocator_flush_threshold: "1MB",
    allocator_bulk_deallocation_flush_threshold: "1MB",
    preserve_insertion_order: "false",
    temp_directory: folder.path,
  });
  const connections: DuckDBConnection[] = [];
  const query: Query = async (sql) => {
    const connection = await database.connect();
    connections.push(connection);
    const result = await connection.run(sql).catch((error: Error) => {
      if (!/^(Invalid Input|IO|Conversion|Out of Memory|Out of Range) Error/.test(error.message)) throw error;
      throw new EngineRefusal(`DuckDB stopped: ${shorten(error.message.split("\n")[0] ?? "", 400)}`);
    });
    const names = result.columnNames();
    return {
      *[Symbol.iterator]() {
        for (let chunk = 0; chunk < result.chunkCount; chunk += 1) yield* result.getChunk(chunk).getRowObjects(names);
      },
    };
  };
  try {
    return await use(query);
  } finally {
    for (const connection of connections) connection.closeSync();
    database.closeSync();
    folder.remove();
  }
}
