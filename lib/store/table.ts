import type { SqlValue, Store } from "./store.ts";

/** How fields that SQLite has no type for are stored. */
type Encodings<Row> = Partial<Record<keyof Row, "boolean" | "json">>;

/** Maps records to the rows of a table whose columns are named after their fields. */
export class Table<Row extends object> {
  constructor(private readonly name: string, private readonly encodings: Encodings<Row> = {}) {}

  /** Inserts the record, or replaces the one with the same key. */
  put(store: Store, row: Row): void {
    const fields = Object.keys(row) as (keyof Row & string)[];
    store.run(
      `INSERT OR REPLACE INTO ${this.name} (${fields.map((field) => `"${field}"`).join(", ")})
       VALUES (${fields.map(() => "?").join(", ")})`,
      ...fields.map((field) => {
        const encoding = this.encodings[field];
        if (encoding === "json") return JSON.stringify(row[field]);
        return encoding === "boolean" ? Number(row[field]) : row[field] as SqlValue;
      }),
    );
  }

  /** `where` may end with ORDER BY and LIMIT. */
  select(store: Store, where: string, ...values: SqlValue[]): Row[] {
    const sql = `SELECT * FROM ${this.name} WHERE ${where}`;
    return store.all<Record<string, unknown>>(sql, ...values).map((stored) => {
      const row = { ...stored };
      for (const [field, encoding] of Object.entries(this.encodings)) {
        row[field] = encoding === "json" ? JSON.parse(row[field] as string) : row[field] === 1;
      }
      return row as Row;
    });
  }
}
