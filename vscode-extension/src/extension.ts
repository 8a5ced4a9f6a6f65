/** The wiring. Nothing starts or shows until there is a store, or the user asks. */

import { commands, Uri, window, workspace, type Disposable, type ExtensionContext } from "vscode";
import { Actions } from "./actions";
import { Catalog } from "./catalog";
import { registerMcpServers } from "./mcp";
import { ServerCommand } from "./protocol";
import { Locator, PATH_SETTING } from "./server/locator";
import { Programs } from "./server/programs";
import { Server } from "./server/server";
import { isInProject, onDidChangeStores, projectRoots } from "./stores";
import { registerGutter } from "./ui/gutter";
import { registerStatusBar } from "./ui/statusBar";
import { registerView, type MemoryRow } from "./ui/view";

let stopServer: (() => Promise<void>) | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("killick", { log: true });
  const programs = new Programs(context.globalStorageUri.fsPath);
  const locator = new Locator(context, programs, log);
  const server: Server = new Server(locator, programs, log, (...call) => actions.run(...call));
  const catalog = new Catalog(server, log);
  const actions = new Actions(server, catalog);
  stopServer = () => server.stop();

  // The language client registers the server's own commands, such as `killick.reseal`.
  const handlers = {
    rememberHere: () => actions.rememberHere(),
    search: () => actions.search(),
    supersedeMemory: (row?: MemoryRow) => actions.supersede(row?.memory),
    resealMemory: (row: MemoryRow) => actions.runOn(row.memory, ServerCommand.reseal),
    retractMemory: (row: MemoryRow) => actions.runOn(row.memory, ServerCommand.retract),
    showActions: (row: MemoryRow) => actions.offerActions(row.memory),
    openMemoryFile: (row: MemoryRow) => window.showTextDocument(Uri.parse(row.memory.uri)),
    installServer: async () => (await locator.install()) && server.restart(true),
    restartServer: () => server.restart(true),
    showLog: () => log.show(),
  };
  context.subscriptions.push(
    log,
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
    onDidChangeStores(() => void wakeIfNeeded(server)),
    workspace.onDidOpenTextDocument(({ uri }) => {
      if (server.status === "idle" && isInProject(uri)) server.wake();
    }),
  );
  await wakeIfNeeded(server);
  if (server.status === "idle") log.info("No memory store here, so the server is not started");
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}

async function wakeIfNeeded(server: Server): Promise<void> {
  const hasOpenProjectFile = workspace.textDocuments.some(({ uri }) => isInProject(uri));
  if (hasOpenProjectFile || (await projectRoots()).length > 0) server.wake();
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
