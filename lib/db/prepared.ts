import { messages, type PGlite, type QueryOptions, type Results } from "@electric-sql/pglite";
import { LRUCache } from "lru-cache";
import { serialize } from "pg-protocol";
import { Parser } from "pg-protocol/dist/parser.js";
import { groupBy } from "@/lib/platform/lists";

interface Statement {
  name: string;
  /** One for each parameter. */
  serializers: ((value: unknown) => string)[];
  fields: Results["fields"];
  /** One for each field. */
  parsers: ((text: string) => unknown)[];
  /** The table that it adds rows to. */
  fills: string | undefined;
}

/** Postgres's messages, by their kind. */
interface Answer {
  parameterDescription?: messages.ParameterDescriptionMessage[];
  rowDescription?: messages.RowDescriptionMessage[];
  dataRow?: messages.DataRowMessage[];
  commandComplete?: messages.CommandCompleteMessage[];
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
  readonly #rowsAdded = new Map<string, number>();
  #count = 0;

  constructor(db: PGlite) {
    this.#db = db;
  }

  /** One call at a time, and always with the same options. Each row is an array. */
  async query(sql: string, values: unknown[], options: QueryOptions): Promise<Results<unknown[]>> {
    const { name, serializers, fields, parsers, fills } = this.#kept.get(sql) ?? (await this.#prepare(sql, options));
    const texts = values.map((value, at) => (value == null ? null : (serializers[at] ?? String)(value)));
    const startedAt = performance.now();
    const answer = await this.#send(serialize.bind({ statement: name, values: texts }), serialize.execute({}));
    if (performance.now() - startedAt > SLOW_MS) this.#kept.delete(sql);

    const tag = answer.commandComplete?.[0]?.text ?? "";
    const affectedRows = Number(/^(?:INSERT|UPDATE|DELETE|MERGE) .*?(\d+)$/.exec(tag)?.[1] ?? 0);
    if (fills) this.#noteGrowth(fills, affectedRows);
    if (/^(CREATE|ALTER|DROP) /.test(tag)) this.forget();
    const rows = (answer.dataRow ?? []).map((row) =>
      row.fields.map((text, at) => (text === null ? null : parsers[at]?.(text))),
    );
    return { fields, rows, affectedRows };
  }

  /** For when the tables may have changed. */
  forget(): void {
    this.#kept.clear();
    this.#rowsAdded.clear();
  }

  #noteGrowth(table: string, rows: number): void {
    const added = (this.#rowsAdded.get(table) ?? 0) + rows;
    if (added < ROWS_TO_REPLAN) this.#rowsAdded.set(table, added);
    else this.forget();
  }

  async #prepare(sql: string, options: QueryOptions): Promise<Statement> {
    const name = sql.length > KEPT.maxEntrySize ? "" : `s${++this.#count}`;
    const answer = await this.#send(serialize.parse({ name, text: sql }), serialize.describe({ type: "S", name }));
    const parameters = answer.parameterDescription?.[0]?.dataTypeIDs ?? [];
    const fields = answer.rowDescription?.[0]?.fields ?? [];
    const statement = {
      name,
      serializers: parameters.map((type) => options.serializers?.[type] ?? this.#db.serializers[type] ?? String),
      fields,
      parsers: fields.map(({ dataTypeID: type }) => options.parsers?.[type] ?? this.#db.parsers[type] ?? String),
      fills: /INSERT INTO (?:"public"\.)?(\S+)/.exec(sql)?.[1],
    };
    if (name) this.#kept.set(sql, statement);
    return statement;
  }

  /** PGlite's own reader of answers copies each field, and takes several times as long as that of `pg`. */
  async #send(...parts: Uint8Array[]): Promise<Answer> {
    const parser = new Parser();
    const answer: messages.BackendMessage[] = [];
    await this.#db.execProtocolRawStream(Buffer.concat([...this.#toClose.splice(0), ...parts, serialize.sync()]), {
      syncToFs: false,
      onRawData: (bytes) => parser.parse(Buffer.from(bytes), (message) => answer.push(message)),
    });
    const error = answer.find((message) => message instanceof Error);
    // The adapter knows an error of Postgres by this class.
    if (error) throw Object.assign(new messages.DatabaseError(error.message, error.length, "error"), error);
    return Object.fromEntries(groupBy(answer, ({ name }) => name));
  }
}
