/** Work that is asked for far more often than the server could do it. */

import { setTimeout as pause } from "node:timers/promises";

const SHORTEST_REST_MS = 200;
/** The first run also waits for all that the server has to do at its start. */
const LONGEST_REST_MS = 5000;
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
      const rest = REST_PER_WORK * (performance.now() - start);
      await pause(Math.min(Math.max(rest, SHORTEST_REST_MS), LONGEST_REST_MS));
    }
    isRunning = false;
  }
  return () => {
    isAskedFor = true;
    if (!isRunning) void run();
  };
}
