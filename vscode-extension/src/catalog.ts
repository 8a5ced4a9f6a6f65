/** The active memories as the server last listed them, for everything that shows them. */

import { setTimeout as pause } from "node:timers/promises";
import { EventEmitter, type LogOutputChannel } from "vscode";
import { type Memory } from "./protocol";
import { type Server } from "./server/server";

const SHORTEST_REST_MS = 200;
const REST_PER_WORK = 4;

export class Catalog {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  memories: readonly Memory[] = [];

  private isOutdated = false;
  private isRefreshing = false;

  constructor(
    private readonly server: Server,
    private readonly log: LogOutputChannel,
  ) {
    server.onDidChangeMemories(() => void this.refresh());
    server.onDidChangeStatus(() => void this.refresh());
  }

  /** Typing shifts lines all the time, so a long list must leave the server time for the rest. */
  private async refresh(): Promise<void> {
    this.isOutdated = true;
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    while (this.isOutdated) {
      this.isOutdated = false;
      const start = performance.now();
      this.memories = await this.list();
      this.changed.fire();
      await pause(Math.max(SHORTEST_REST_MS, REST_PER_WORK * (performance.now() - start)));
    }
    this.isRefreshing = false;
  }

  /** Verdicts that nothing checks any more are not shown. */
  private async list(): Promise<Memory[]> {
    try {
      return this.server.status === "running" ? await this.server.memories() : [];
    } catch (error) {
      this.log.warn(`Listing memories failed: ${String(error)}`);
      return [];
    }
  }
}
