/** Work that is asked for far more often than the server could do it. */

import { setTimeout as pause } from "node:timers/promises";

const SHORTEST_REST_MS = 200;
const REST_PER_WORK = 4;

/** One run at a time, with a rest after each. Whatever is asked meanwhile makes one more run. */
export function paced(work: () => Promise<void>): () => void {
  let isAskedFor = false;
  let isRunning = false;
  async function run(): Promise<void> {
    isRunning = true;
    while (isAskedFor) {
      isAskedFor = false;
      const start = performance.now();
      await work();
      await pause(Math.max(SHORTEST_REST_MS, REST_PER_WORK * (performance.now() - start)));
    }
    isRunning = false;
  }
  return () => {
    isAskedFor = true;
    if (!isRunning) void run();
  };
}
