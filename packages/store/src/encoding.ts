export * from "@covey/internal/stored-entries";

/** Selects a text column as bytes: given text that damage has made invalid UTF-8, libsql aborts the whole process. */
export function asBytes(column: string): string {
  return `CAST(${column} AS BLOB) AS ${column}`;
}
