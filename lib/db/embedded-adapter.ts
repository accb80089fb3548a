import type { IsolationLevel, SqlDriverAdapterFactory, SqlQuery, Transaction } from "@prisma/driver-adapter-utils";
import type { DatabaseThread } from "./thread";

const identity = { provider: "postgres", adapterName: "crawlwatch-embedded" } as const;

/** Prisma's way to the database thread. That has one session, so statements and transactions take turns. */
export function embeddedAdapter(thread: DatabaseThread): SqlDriverAdapterFactory {
  let lastTurn: Promise<void> = Promise.resolve();

  /** Resolves with the function that ends the turn. */
  function takeTurn(): Promise<() => void> {
    const previous = lastTurn;
    return new Promise((begin) => {
      lastTurn = new Promise((end) => void previous.then(() => begin(end)));
    });
  }

  /** The thread answers in order, so the next statement may be sent before this one's answer has come. */
  async function alone<T>(statement: () => Promise<T>): Promise<T> {
    const endTurn = await takeTurn();
    const answer = statement();
    endTurn();
    return answer;
  }

  return {
    ...identity,
    connect: async () => ({
      ...identity,
      queryRaw: (query) => alone(() => thread.call("queryRaw", query)),
      executeRaw: (query) => alone(() => thread.call("executeRaw", query)),
      executeScript: (script) => alone(() => thread.call("exec", script)),
      startTransaction: async (isolation) => begin(thread, isolation, await takeTurn()),
      getConnectionInfo: () => ({ supportsRelationJoins: true }),
      dispose: () => alone(async () => {}),
    }),
  };
}

const plain = (sql: string): SqlQuery => ({ sql, args: [], argTypes: [] });

async function begin(
  thread: DatabaseThread,
  isolation: IsolationLevel | undefined,
  endTurn: () => void,
): Promise<Transaction> {
  let open = true;
  // A statement that came late would otherwise run inside whichever transaction is next.
  const inside: DatabaseThread["call"] = (name, input) =>
    open ? thread.call(name, input) : Promise.reject(new Error("The transaction has ended."));

  async function end(sql: "COMMIT" | "ROLLBACK"): Promise<void> {
    if (!open) return;
    open = false;
    await thread.call("executeRaw", plain(sql)).finally(endTurn);
  }

  try {
    await thread.call("executeRaw", plain(isolation ? `BEGIN ISOLATION LEVEL ${isolation}` : "BEGIN"));
  } catch (error) {
    endTurn();
    throw error;
  }
  return {
    ...identity,
    options: { usePhantomQuery: true },
    queryRaw: (query) => inside("queryRaw", query),
    executeRaw: (query) => inside("executeRaw", query),
    commit: () => end("COMMIT"),
    rollback: () => end("ROLLBACK"),
  };
}
