/** The active memories as the server last listed them, for everything that shows them. */

import { EventEmitter, type LogOutputChannel } from "vscode";
import { paced } from "./paced";
import { type Memory } from "./protocol";
import { type Server } from "./server/server";

export class Catalog {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  memories: readonly Memory[] = [];

  constructor(
    private readonly server: Server,
    private readonly log: LogOutputChannel,
  ) {
    // Typing shifts lines all the time, so a long list must leave the server time for the rest.
    const refresh = paced(async () => {
      this.memories = await this.list();
      this.changed.fire();
    });
    server.onDidChangeMemories(refresh);
    server.onDidChangeStatus(refresh);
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
