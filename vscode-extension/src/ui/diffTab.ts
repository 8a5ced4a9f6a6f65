/** One tab of VS Code's diff editor: a file as it was sealed, against the file itself. */

import * as path from "node:path";
import { commands, Disposable, Range, TabInputTextDiff, Uri, window, workspace } from "vscode";
import { ThemeColor, type Tab } from "vscode";
import { type Diff } from "../protocol";
import { inert } from "../text";
import { isIn } from "./places";

const SCHEME = "killick-sealed";

export class DiffTab implements Disposable {
  private readonly subscriptions: Disposable;
  /** The file may have changed in other places too. */
  private readonly bar = window.createTextEditorDecorationType({
    isWholeLine: true,
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
    borderColor: new ThemeColor("problemsInfoIcon.foreground"),
  });
  private shown: { diff: Diff; sealed: Uri } | undefined;

  /** @param onClosed Called when the user closes the tab. */
  constructor(onClosed: () => void) {
    const follow = () => {
      const isInFront = sealedSideOf(window.tabGroups.activeTabGroup.activeTab) !== undefined;
      void commands.executeCommand("setContext", "killick.diffIsInFront", isInFront);
    };
    this.subscriptions = Disposable.from(
      workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) =>
          uri.query === this.shown?.sealed.query ? (this.shown.diff.sealed ?? "") : "",
      }),
      this.bar,
      window.onDidChangeVisibleTextEditors(() => this.drawBar()),
      window.tabGroups.onDidChangeTabGroups(follow),
      window.tabGroups.onDidChangeTabs(({ closed }) => {
        follow();
        const isOpen = allTabs().some((tab) => this.isShownIn(tab));
        if (isOpen || !closed.some((tab) => this.isShownIn(tab))) return;
        void this.close();
        onClosed();
      }),
    );
    // A tab that was restored with the window has lost its sealed text.
    void this.close();
  }

  async show(diff: Diff): Promise<void> {
    const sealed =
      this.shown?.diff === diff
        ? this.shown.sealed
        : Uri.from({ scheme: SCHEME, path: `/${diff.path}`, query: crypto.randomUUID() });
    this.shown = { diff, sealed };
    const present = diff.location ? Uri.parse(diff.location.uri) : sealed.with({ query: "gone" });
    const line = diff.location?.range.start.line ?? 0;
    const title = inert(`${path.posix.basename(diff.path)} (sealed ↔ now)`);
    // A preview would give way to any file that the user looks into.
    const options = { preview: false, selection: new Range(line, 0, line, 0) };
    await commands.executeCommand("vscode.diff", sealed, present, title, options);
    await this.closeOthers();
    this.drawBar();
  }

  async close(): Promise<void> {
    this.shown = undefined;
    await this.closeOthers();
    this.drawBar();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private drawBar(): void {
    const { location, ranges = [] } = this.shown?.diff ?? {};
    const lines = ranges.map(({ start, end }) => new Range(start.line, 0, end.line, 0));
    for (const editor of window.visibleTextEditors) {
      editor.setDecorations(this.bar, location && isIn(location, editor.document.uri) ? lines : []);
    }
  }

  private isShownIn(tab: Tab | undefined): boolean {
    return this.shown !== undefined && sealedSideOf(tab)?.query === this.shown.sealed.query;
  }

  private async closeOthers(): Promise<void> {
    await window.tabGroups.close(allTabs().filter((t) => sealedSideOf(t) && !this.isShownIn(t)));
  }
}

function allTabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}

function sealedSideOf(tab: Tab | undefined): Uri | undefined {
  const original = tab?.input instanceof TabInputTextDiff ? tab.input.original : undefined;
  return original?.scheme === SCHEME ? original : undefined;
}
