/** Finding and running programs, in ways that an untrusted workspace has no say in. */

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";

export const IS_WINDOWS = process.platform === "win32";

export interface Program {
  command: string;
  args: string[];
}

export class Programs {
  /** @param folder Where programs run: Python, its shims and Windows all search that folder. */
  constructor(private readonly folder: string) {}

  onPath(name: string): string | undefined {
    const file = IS_WINDOWS && !/\.exe$/i.test(name) ? `${name}.exe` : name;
    return searchPath()
      .map((folder) => path.join(folder, file))
      .find(isExecutable);
  }

  /** The server runs git inside the workspace, so it too gets only the safe part of PATH. */
  spawnOptions(): { cwd: string; env: NodeJS.ProcessEnv } {
    fs.mkdirSync(this.folder, { recursive: true });
    const pathKey = Object.keys(process.env).find((key) => /^path$/i.test(key)) ?? "PATH";
    return {
      cwd: this.folder,
      env: { ...process.env, [pathKey]: searchPath().join(path.delimiter) },
    };
  }

  /** What the program printed. The message of a failure ends with its standard error. */
  async run({ command, args }: Program, more: string[], signal?: AbortSignal): Promise<string> {
    const options = { ...this.spawnOptions(), signal, windowsHide: true };
    return (await promisify(execFile)(command, [...args, ...more], options)).stdout;
  }
}

function searchPath(): string[] {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .filter((folder) => workspace.isTrusted || !isInWorkspace(folder));
}

function isInWorkspace(file: string): boolean {
  return (workspace.workspaceFolders ?? []).some((folder) =>
    [(each: string) => each, realPath].some((resolve) => {
      const route = path.relative(resolve(folder.uri.fsPath), resolve(file));
      return route.split(path.sep)[0] !== ".." && !path.isAbsolute(route);
    }),
  );
}

function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : file;
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    // Not `stat`, which fails on the aliases by which the Microsoft Store installs Python.
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}
