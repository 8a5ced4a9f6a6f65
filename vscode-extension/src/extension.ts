/** The wiring. Nothing shows until there is a store, or the user asks. */

import { commands, Uri, window, workspace, type Disposable, type ExtensionContext } from "vscode";
import { Actions } from "./actions";
import { Catalog } from "./catalog";
import { everyChange, together } from "./doubts";
import { registerMcpServers } from "./mcp";
import { ServerCommand, type Memory } from "./protocol";
import { Review } from "./review";
import { Locator, PATH_SETTING } from "./server/locator";
import { Programs } from "./server/programs";
import { Server } from "./server/server";
import { hasInstructionFiles, isInProject, onDidChangeStores, projectRoots } from "./stores";
import { ClaimBox } from "./ui/claimBox";
import { Graphs } from "./ui/graph";
import { registerGutter } from "./ui/gutter";
import { type MemoryRow, type RetractedRow, type Row } from "./ui/rows";
import { registerStatusBar } from "./ui/statusBar";
import { onPress, registerView } from "./ui/view";

let stopServer: (() => Promise<void>) | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("killick", { log: true });
  const programs = new Programs(context.globalStorageUri.fsPath);
  const locator = new Locator(context, programs, log);
  const server: Server = new Server(locator, programs, log, (...call) => actions.run(...call));
  const catalog = new Catalog(server, log);
  const review = new Review(server, catalog);
  const box = new ClaimBox();
  const actions = new Actions(server, catalog, review, box);
  const graphs = new Graphs(server, catalog, context.extensionUri);
  stopServer = () => server.stop();

  let hasStore = false;
  async function lookForStore(): Promise<boolean> {
    const hasProjectFileOpen = workspace.textDocuments.some(({ uri }) => isInProject(uri));
    hasStore = hasProjectFileOpen || (await projectRoots()).length > 0;
    await commands.executeCommand("setContext", "killick.hasStore", hasStore);
    if (hasStore) server.wake();
    return hasStore;
  }

  const button = (command: string) =>
    onPress((row: MemoryRow | RetractedRow) => actions.runOn(row.memory, command));
  // The language client registers the server's own commands, such as `killick.reseal`.
  const handlers = {
    rememberHere: () => actions.rememberHere(),
    search: () => actions.search(),
    showGraph: () => graphs.show(),
    reviewDoubts: async () => review.start(everyChange((await server.listing()).memories)),
    reviewFrom: (memory: Memory) => review.start(everyChange(catalog.memories, memory)),
    showChangesOf: onPress((row: Row) => review.start(together(row.memories))),
    // A button of the editor's title passes the file, and one of the panel a memory's id.
    stillTrue: (id: unknown) => review.stillTrue(typeof id === "string" ? id : undefined),
    reword: (id: unknown) =>
      review.revise(ServerCommand.supersede, typeof id === "string" ? id : undefined),
    retractShown: (id?: string) => review.revise(ServerCommand.retract, id),
    skip: () => review.skip(),
    supersedeMemory: () => actions.supersede(),
    rewordMemory: button(ServerCommand.supersede),
    resealMemory: button(ServerCommand.reseal),
    confirmMemory: button(ServerCommand.confirm),
    retractMemory: button(ServerCommand.retract),
    restoreMemory: button(ServerCommand.restore),
    showActions: onPress((row: MemoryRow) => actions.offerActions(row.memory)),
    openMemoryFile: onPress((row: MemoryRow) => window.showTextDocument(Uri.parse(row.memory.uri))),
    installServer: async () => (await locator.install()) && server.restart(true),
    restartServer: () => server.restart(true),
    showLog: () => log.show(),
  };
  context.subscriptions.push(
    log,
    graphs,
    review,
    box,
    ...Object.entries(handlers).map(([name, run]) =>
      commands.registerCommand(`killick.${name}`, run),
    ),
    server.onDidChangeStatus((status) =>
      commands.executeCommand("setContext", "killick.server", status),
    ),
    registerView(catalog),
    registerGutter(catalog, context.extensionUri),
    registerStatusBar(server, catalog),
    registerMcpServers(server),
    ...followSettings(server),
    onDidChangeStores(() => void lookForStore()),
    // Remember can make a store where nothing is watching, beside a file in no folder.
    catalog.onDidChange(() => {
      if (!hasStore && catalog.memories.length > 0) void lookForStore();
    }),
    workspace.onDidOpenTextDocument(({ uri }) => {
      if (!hasStore && isInProject(uri)) void lookForStore();
    }),
  );

  if (await lookForStore()) return;
  if (hasInstructionFiles()) await server.wakeIfInstalled();
  log.info("No memory store here");
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}

/** Trust is among them, since it has a say in which executable runs. */
function followSettings(server: Server): Disposable[] {
  const restart = () => {
    if (server.status !== "idle") void server.restart(false);
  };
  return [
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(PATH_SETTING)) restart();
      else if (event.affectsConfiguration("killick")) void server.sendSettings();
    }),
  ];
}
