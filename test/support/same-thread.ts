import { EventEmitter } from "node:events";
import type { WorkerOptions } from "node:worker_threads";
import { startThread as startRealThread } from "@/lib/db/start-thread";

function onSameThread({ workerData }: WorkerOptions) {
  const [caller, database] = [new EventEmitter(), new EventEmitter()];
  // Timers and sockets get their turn between statements, as they do beside a thread.
  const postMessage = (reply) => setImmediate(() => caller.emit("message", reply));
  const opened = import("@/lib/db/embedded-calls").then(({ answerCalls }) =>
    answerCalls(Object.assign(database, { postMessage }), workerData.folder),
  );
  opened.catch((error) => caller.emit("error", error));
  return Object.assign(caller, {
    postMessage: (call) => void opened.then(() => database.emit("message", call)).catch(() => {}),
    terminate: async () => void caller.emit("exit"),
  });
}

/** Takes the place of lib/db/start-thread.ts, since waking another thread costs as much as a small statement. */
export const startThread = "__vitest_worker__" in globalThis ? onSameThread : startRealThread;
