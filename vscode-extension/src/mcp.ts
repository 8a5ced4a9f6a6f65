/** The language server's own process, offered to the editor's agent as an MCP server. */

import * as path from "node:path";
import { Disposable, EventEmitter, lm, McpHttpServerDefinition, Uri } from "vscode";
import { type Server } from "./server/server";
import { onDidChangeStores, projectRoots } from "./stores";

export function registerMcpServers(server: Server): Disposable {
  const changed = new EventEmitter<void>();

  async function define(root: Uri, label: string): Promise<McpHttpServerDefinition> {
    const endpoint = await server.endpoint(root);
    const url = new URL(endpoint.url);
    // What the agent remembers gets this as its source.
    url.searchParams.set("client", "vscode");
    const headers = { Authorization: `Bearer ${endpoint.token}` };
    return new McpHttpServerDefinition(label, Uri.parse(url.href), headers, server.version);
  }

  async function defineAll(): Promise<McpHttpServerDefinition[]> {
    const roots = server.status === "running" ? await projectRoots() : [];
    const labelOf = (root: Uri) =>
      roots.length === 1 ? "killick" : `killick ${path.basename(root.fsPath)}`;
    return Promise.all(roots.map((root) => define(root, labelOf(root))));
  }

  return Disposable.from(
    changed,
    server.onDidChangeStatus(() => changed.fire()),
    onDidChangeStores(() => changed.fire()),
    lm.registerMcpServerDefinitionProvider("killick", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: defineAll,
      // VS Code keeps definitions between windows, but the port and token die with the process.
      resolveMcpServerDefinition: async ({ label }) =>
        (await server.ensureRunning())
          ? (await defineAll()).find((each) => each.label === label)
          : undefined,
    }),
  );
}
