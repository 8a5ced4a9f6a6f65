/** The memories as the server last listed them, for everything that shows them. */

import { EventEmitter, type LogOutputChannel } from "vscode";
import { paced } from "./paced";
import { type Condition, type Found, type Listing, type Memory, type Problem } from "./protocol";
import { type Server } from "./server/server";

const NOTHING: Listing = { memories: [], problems: [], conditions: [] };

export class Catalog implements Listing {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  memories: readonly Memory[] = [];
  problems: readonly Problem[] = [];
  conditions: readonly Condition[] = [];
  retracted: readonly Found[] = [];
  /** The memories' files, as they were when the retracted ones were last asked for. */
  private files: string | undefined;

  constructor(
    private readonly server: Server,
    log: LogOutputChannel,
  ) {
    // Typing shifts lines all the time, so a long list must leave the server time for the rest.
    const refresh = paced(async () => {
      try {
        if (server.status === "running") await this.list();
        else this.forget();
      } catch (error) {
        log.warn(`Listing memories failed: ${String(error)}`);
        this.forget();
      }
      this.changed.fire();
    });
    server.onDidChangeMemories(refresh);
    server.onDidChangeStatus(refresh);
  }

  /** Until then, an empty list does not mean that there are no memories. */
  get isListed(): boolean {
    return this.files !== undefined;
  }

  private async list(): Promise<void> {
    const listing = await this.server.listing();
    const files = JSON.stringify(listing.memories.map(({ uri }) => uri).sort());
    if (files !== this.files) this.retracted = await this.server.find({ status: "retracted" });
    Object.assign(this, listing, { files });
  }

  /** Verdicts that nothing checks any more are not shown. */
  private forget(): void {
    Object.assign(this, NOTHING, { retracted: [], files: undefined });
  }
}
