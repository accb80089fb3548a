import { messages, type PGlite, parse, type QueryOptions, type Results } from "@electric-sql/pglite";
import { LRUCache } from "lru-cache";
import { serialize } from "pg-protocol";
import { Parser } from "pg-protocol/dist/parser.js";

interface Statement {
  name: string;
  parameterTypes: number[];
  columns: messages.BackendMessage[];
}

/** In characters of SQL, with which a plan's memory grows. */
const KEPT = { maxSize: 150_000, maxEntrySize: 8000 };
/** A plan that suited a small table must not be used on a large one. */
const ROWS_TO_REPLAN = 1000;
/** Beside this much work, planning anew for the very values costs nothing. */
const SLOW_MS = 20;

/** In place of PGlite's `query`, which parses and plans each time: most of the cost of a small statement. */
export class PreparedStatements {
  readonly #db: PGlite;
  readonly #toClose: Uint8Array[] = [];
  readonly #kept = new LRUCache<string, Statement>({
    ...KEPT,
    sizeCalculation: (_, sql) => sql.length || 1,
    dispose: ({ name }) => void this.#toClose.push(serialize.close({ type: "S", name })),
  });
  #count = 0;
  #rowsWritten = 0;

  constructor(db: PGlite) {
    this.#db = db;
  }

  /** One call at a time. */
  async query(sql: string, values: unknown[], options: QueryOptions): Promise<Results> {
    const { name, parameterTypes, columns } = this.#kept.get(sql) ?? (await this.#prepare(sql));
    const texts = values.map((value, index) => {
      const type = parameterTypes[index] ?? 0;
      return value == null ? null : (options.serializers?.[type] ?? this.#db.serializers[type] ?? String)(value);
    });
    const startedAt = performance.now();
    const answer = await this.#send(serialize.bind({ statement: name, values: texts }), serialize.execute({}));
    if (performance.now() - startedAt > SLOW_MS) this.#kept.delete(sql);
    const result = parse.parseResults([...columns, ...answer], this.#db.parsers, options)[0] as Results;
    this.#rowsWritten += result.affectedRows ?? 0;
    if (this.#rowsWritten >= ROWS_TO_REPLAN || /^(CREATE|ALTER|DROP)$/.test(result.command ?? "")) this.forget();
    return result;
  }

  /** For when the tables may have changed. */
  forget(): void {
    this.#kept.clear();
    this.#rowsWritten = 0;
  }

  async #prepare(sql: string): Promise<Statement> {
    const name = sql.length > KEPT.maxEntrySize ? "" : `s${++this.#count}`;
    const answer = await this.#send(serialize.parse({ name, text: sql }), serialize.describe({ type: "S", name }));
    const statement = {
      name,
      parameterTypes: parse.parseDescribeStatementResults(answer),
      columns: answer.filter((message) => message.name === "rowDescription"),
    };
    if (name) this.#kept.set(sql, statement);
    return statement;
  }

  /** PGlite's own reader of answers copies each field, and takes several times as long as that of `pg`. */
  async #send(...parts: Uint8Array[]): Promise<messages.BackendMessage[]> {
    const parser = new Parser();
    const answer: messages.BackendMessage[] = [];
    await this.#db.execProtocolRawStream(Buffer.concat([...this.#toClose.splice(0), ...parts, serialize.sync()]), {
      syncToFs: false,
      onRawData: (bytes) => parser.parse(Buffer.from(bytes), (message) => answer.push(message)),
    });
    const error = answer.find((message) => message instanceof Error);
    // The adapter knows an error of Postgres by this class.
    if (error) throw Object.assign(new messages.DatabaseError(error.message, error.length, "error"), error);
    return answer;
  }
}
