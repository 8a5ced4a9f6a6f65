/** Whether there is anything to do here, found out without starting the server. */

import { existsSync } from "node:fs";
import * as path from "node:path";
import { Disposable, RelativePattern, Uri, workspace, type WorkspaceFolder } from "vscode";

const STORE_NAMES = [".killick", ".aletheia"];
const ANY_STORE = `**/{${STORE_NAMES.join(",")}}`;
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"];
const MOST_FILES_SEARCHED = 1000;

/** For each workspace folder, the project that holds it, or else the projects inside it. */
export async function projectRoots(): Promise<Uri[]> {
  const roots = await Promise.all((workspace.workspaceFolders ?? []).map(rootsOf));
  return [...new Set(roots.flat())].map((root) => Uri.file(root));
}

export function isInProject(file: Uri): boolean {
  return file.scheme === "file" && rootAbove(file.fsPath) !== undefined;
}

/** The server checks what these refer to, even with no store. */
export function hasInstructionFiles(): boolean {
  return (workspace.workspaceFolders ?? []).some(({ uri }) =>
    INSTRUCTION_FILES.some((file) => existsSync(path.join(uri.fsPath, file))),
  );
}

export function onDidChangeStores(listener: () => void): Disposable {
  const watcher = workspace.createFileSystemWatcher(ANY_STORE, false, true, false);
  return Disposable.from(
    watcher,
    watcher.onDidCreate(listener),
    watcher.onDidDelete(listener),
    workspace.onDidChangeWorkspaceFolders(listener),
  );
}

async function rootsOf(folder: WorkspaceFolder): Promise<string[]> {
  const root = rootAbove(folder.uri.fsPath);
  if (root !== undefined) return [root];
  const pattern = new RelativePattern(folder, `${ANY_STORE}/**`);
  const files = await workspace.findFiles(pattern, "**/node_modules/**", MOST_FILES_SEARCHED);
  return files.flatMap((file) => rootAbove(file.fsPath) ?? []).sort();
}

function rootAbove(folder: string): string | undefined {
  if (STORE_NAMES.some((name) => existsSync(path.join(folder, name)))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : rootAbove(parent);
}
