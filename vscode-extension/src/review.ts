/** Stepping through doubts: one diff at a time, beside the claims that rest on it. */

import { commands, Disposable, window } from "vscode";
import { type Catalog } from "./catalog";
import { offers, ServerCommand, type Changes, type Diff, type Memory } from "./protocol";
import { type Server } from "./server/server";
import { messageOf } from "./text";
import { ClaimsPanel, isSettled } from "./ui/claimsPanel";
import { DiffTab } from "./ui/diffTab";
import { pickMemory } from "./ui/pickers";

/** Memories of one project, to be shown together. */
export interface Batch {
  ids: string[];
  root?: string;
}

const FAREWELL_MS = 5000;

export class Review implements Disposable {
  private readonly tab = new DiffTab(() => this.forget());
  private readonly panel = new ClaimsPanel();
  private batches: Batch[] = [];
  private position = 0;
  /** Of the present batch. A diff loses a memory's id once that has been judged against it. */
  private changes: Changes | undefined;
  private isBusy = false;
  private readonly updates: Disposable;

  constructor(
    private readonly server: Server,
    catalog: Catalog,
  ) {
    this.updates = catalog.onDidChange(() => this.follow(catalog.memories));
  }

  start(batches: Batch[]): Promise<void> {
    return this.inTurn(() => {
      [this.batches, this.position, this.changes] = [batches, 0, undefined];
    });
  }

  /** A memory is resealed only once it has been found true beside each of its diffs. */
  stillTrue(id?: string): Promise<void> {
    return this.inTurn(async () => {
      const { diff, changes } = this;
      if (!diff || !changes) return;
      const vouched = this.atHand(id).filter((memory) => offers(memory, ServerCommand.reseal));
      this.drop(this.atHand(id).flatMap((memory) => (isSettled(memory) ? memory.id : [])));
      diff.ids = diff.ids.filter((each) => !vouched.some((memory) => memory.id === each));
      const ids = vouched.map((each) => each.id).filter((each) => !this.diffsOf(each).length);
      if (ids.length === 0) return;
      const { root } = this.batches[this.position] ?? {};
      await this.server.execute(ServerCommand.reseal, { ids, root, shown: changes.shown });
    });
  }

  /** Supersede or retract, with the questions that those ask anywhere else. */
  revise(command: string, id?: string): Promise<void> {
    return this.inTurn(async () => {
      const all = this.atHand(id);
      const memory = all.length > 1 ? await pickMemory(all, "Which memory?") : all[0];
      if (!memory) return;
      await commands.executeCommand(command, { id: memory.id, root: memory.root });
      const { memories } = await this.server.changes({ ids: [memory.id], root: memory.root });
      if (memories.length === 0) this.drop([memory.id]);
    });
  }

  skip(): Promise<void> {
    return this.inTurn(() => this.drop(this.diff?.ids ?? []));
  }

  dispose(): void {
    Disposable.from(this.tab, this.panel, this.updates).dispose();
  }

  private get diff(): Diff | undefined {
    return this.changes?.diffs.find((each) => each.ids.length > 0);
  }

  private diffsOf(id: string): Diff[] {
    return this.changes?.diffs.filter((each) => each.ids.includes(id)) ?? [];
  }

  private atHand(id?: string): Memory[] {
    const ids = this.diff?.ids.filter((each) => (id ?? each) === each) ?? [];
    return this.changes?.memories.filter((memory) => ids.includes(memory.id)) ?? [];
  }

  private drop(ids: string[]): void {
    for (const diff of this.changes?.diffs ?? []) {
      diff.ids = diff.ids.filter((each) => !ids.includes(each));
    }
  }

  /** A key that is pressed before the next diff shows is dropped, or it would vouch unseen. */
  private async inTurn(act: () => Promise<void> | void): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      try {
        await act();
      } catch (refusal) {
        warn(refusal);
        this.changes = undefined; // The batch is shown again, as it is now.
      }
      await this.showNext();
    } catch (error) {
      warn(error);
      await this.end();
    } finally {
      this.isBusy = false;
    }
  }

  private async showNext(): Promise<void> {
    while (!this.diff) {
      if (this.changes) this.position++;
      const batch = this.batches[this.position];
      if (!batch) {
        window.setStatusBarMessage("killick: no more changes to show", FAREWELL_MS);
        return this.end();
      }
      this.changes = await this.server.changes(batch);
    }
    const { diff } = this;
    await this.panel.reveal();
    await this.tab.show(diff);
    this.draw();
  }

  /** The code can be mended in the diff itself. What may be vouched for stays as it was shown. */
  private follow(listed: readonly Memory[]): void {
    if (!this.changes) return;
    const byUri = new Map(listed.map((memory) => [memory.uri, memory]));
    this.changes.memories = this.changes.memories.map((each) => byUri.get(each.uri) ?? each);
    if (!this.isBusy) this.draw();
  }

  private draw(): void {
    const { diff, position, batches } = this;
    if (!diff) return;
    const memories = this.atHand();
    const hasMore = memories.some((memory) => this.diffsOf(memory.id).length > 1);
    this.panel.draw({ diff, memories, hasMore, position, count: batches.length });
  }

  private async end(): Promise<void> {
    this.forget();
    await this.tab.close();
  }

  private forget(): void {
    [this.batches, this.changes] = [[], undefined];
    this.panel.hide();
  }
}

function warn(error: unknown): void {
  void window.showWarningMessage(`killick: ${messageOf(error)}`);
}
