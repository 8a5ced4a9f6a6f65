/** The server's picture of a project's memory, in a tab that keeps up with the verdicts. */

import * as path from "node:path";
import { commands, Disposable, FileType, Range, Uri, ViewColumn, window, workspace } from "vscode";
import { type WebviewPanel } from "vscode";
import { type Catalog } from "../catalog";
import { paced } from "../paced";
import { type Server } from "../server/server";
import { projectRoots } from "../stores";
import { inert, messageOf } from "../text";

export class Graphs implements Disposable {
  private readonly tabs = new Map<string, WebviewPanel>();

  constructor(
    private readonly server: Server,
    private readonly catalog: Catalog,
    private readonly extension: Uri,
  ) {}

  async show(): Promise<void> {
    const root = (await this.server.ensureRunning()) && (await this.chooseRoot());
    if (!root) return;
    try {
      const page = await this.server.graph(root);
      const tab = this.tabs.get(root.toString()) ?? this.open(root);
      tab.webview.html = page;
      tab.reveal();
    } catch (refusal) {
      void window.showWarningMessage(`killick: ${messageOf(refusal)}`);
    }
  }

  dispose(): void {
    for (const tab of this.tabs.values()) tab.dispose();
  }

  private async chooseRoot(): Promise<Uri | undefined> {
    const known = this.catalog.memories.map(({ root }) => Uri.parse(root));
    const paths = new Set([...(await projectRoots()), ...known].map(({ fsPath }) => fsPath));
    const items = [...paths].map((each) => ({
      label: inert(path.basename(each)),
      description: inert(each),
      root: Uri.file(each),
    }));
    if (items.length === 0) void window.showInformationMessage("This workspace has no memories.");
    if (items.length < 2) return items[0]?.root;
    return (await window.showQuickPick(items, { placeHolder: "The project to draw" }))?.root;
  }

  private open(root: Uri): WebviewPanel {
    const title = `Graph: ${inert(path.basename(root.fsPath))}`;
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    const tab = window.createWebviewPanel("killick.graph", title, ViewColumn.Active, options);
    tab.iconPath = Uri.joinPath(this.extension, "media", "gutter-calm.svg");
    const listeners = Disposable.from(
      tab.webview.onDidReceiveMessage((message: Place) => reveal(root, message, tab)),
      this.keepCurrent(tab, root),
    );
    tab.onDidDispose(() => {
      listeners.dispose();
      this.tabs.delete(root.toString());
    });
    this.tabs.set(root.toString(), tab);
    return tab;
  }

  /** Typing shifts lines all the time, so only a new verdict or a save draws it again. */
  private keepCurrent(tab: WebviewPanel, root: Uri): Disposable {
    let verdicts = this.verdicts();
    let isOutdated = false;
    const isOpen = () => this.tabs.get(root.toString()) === tab;
    const redraw = paced(async () => {
      if (!isOutdated || !isOpen() || !tab.visible) return;
      isOutdated = false;
      const page = await this.server.graph(root).catch(() => undefined);
      if (page === undefined) isOutdated = true;
      else if (isOpen()) tab.webview.html = page;
    });
    const outdate = () => {
      isOutdated = true;
      redraw();
    };
    return Disposable.from(
      tab.onDidChangeViewState(redraw),
      workspace.onDidSaveTextDocument(outdate),
      this.catalog.onDidChange(() => {
        const before = verdicts;
        verdicts = this.verdicts();
        if (verdicts !== before) outdate();
      }),
    );
  }

  private verdicts(): string {
    const placeless = (key: string, value: unknown) =>
      key === "anchors" || key === "actions" ? undefined : value;
    return JSON.stringify(this.catalog.memories, placeless);
  }
}

/** What the page sends when a file's name is clicked. Lines count from 1. */
interface Place {
  path: string;
  line?: number;
}

async function reveal(root: Uri, place: Place, tab: WebviewPanel): Promise<void> {
  const file = Uri.joinPath(root, place.path);
  const isInside = path.relative(root.fsPath, file.fsPath).split(path.sep)[0] !== "..";
  const found = await workspace.fs.stat(file).then(
    (stat) => stat,
    () => undefined,
  );
  if (!isInside || !found) {
    void window.showWarningMessage(`killick: the project has no ${inert(place.path)}`);
  } else if (found.type & FileType.Directory) {
    await commands.executeCommand("revealInExplorer", file);
  } else {
    const line = (place.line ?? 1) - 1;
    const viewColumn = tab.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
    const selection = new Range(line, 0, line, 0);
    await commands.executeCommand("vscode.open", file, { selection, viewColumn });
  }
}
