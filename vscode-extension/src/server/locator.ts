/** Which server to run: the setting's, the one on PATH, or a private one that the user agrees to. */

import { homedir } from "node:os";
import * as path from "node:path";
import { commands, env, ProgressLocation, window, workspace } from "vscode";
import { type ExtensionContext, type LogOutputChannel } from "vscode";
import { inert, messageOf } from "../text";
import { PrivateEnvironment } from "./environment";
import { type Program, type Programs } from "./programs";

export const PATH_SETTING = "killick.server.path";
const DECLINED = "declinedInstallation";
const PROBE_TIMEOUT_MS = 60_000;

export class Locator {
  private readonly environment: PrivateEnvironment;

  constructor(
    private readonly context: ExtensionContext,
    private readonly programs: Programs,
    private readonly log: LogOutputChannel,
  ) {
    const [bundle, storage] = [context.asAbsolutePath("dist"), context.globalStorageUri.fsPath];
    this.environment = new PrivateEnvironment(bundle, storage, programs, log);
  }

  /** A server that answers. A setting that names none is an error, and nothing stands in for it. */
  async find(): Promise<Program | undefined> {
    const setting = workspace.getConfiguration().get(PATH_SETTING, "").trim();
    if (setting) {
      const server = this.configured(setting);
      if (server && (await this.answers(server))) return server;
      throw new Error(
        `“${setting}” does not run as killick. Set ${PATH_SETTING} to the full path of the killick executable, or clear it.`,
      );
    }
    for (const server of [this.onPath("killick"), this.environment.server()]) {
      if (server && (await this.answers(server))) return server;
    }
    this.log.info(`No server: ${PATH_SETTING} is empty, and killick is not on PATH`);
    return undefined;
  }

  /** Whether there is a server afterwards. `isAskedFor` overrides an earlier "Don't Ask Again". */
  async offerInstallation(isAskedFor: boolean): Promise<boolean> {
    if (this.environment.wasInstalled && !this.environment.server()) return this.install();
    if (!isAskedFor && this.context.globalState.get(DECLINED)) return false;
    const choice = await window.showInformationMessage(
      "killick needs its server to check memories. Install the bundled one in a private environment? It takes Python 3.11 or later, and pip downloads its dependencies.",
      "Install",
      "Set Path",
      ...(isAskedFor ? [] : ["Don't Ask Again"]),
    );
    if (choice === "Set Path") await openPathSetting();
    if (choice === "Don't Ask Again") await this.context.globalState.update(DECLINED, true);
    return choice === "Install" && this.install();
  }

  async install(): Promise<boolean> {
    const abort = new AbortController();
    try {
      await window.withProgress(
        { location: ProgressLocation.Notification, title: "Installing killick", cancellable: true },
        (progress, token) => {
          token.onCancellationRequested(() => abort.abort());
          return this.environment.install((message) => progress.report({ message }), abort.signal);
        },
      );
      return true;
    } catch (error) {
      return !abort.signal.aborted && this.explainFailure(error);
    }
  }

  private async explainFailure(error: unknown): Promise<boolean> {
    const byHand = `pipx install "${this.environment.wheel}"`;
    const choice = await window.showErrorMessage(
      `killick was not installed. ${messageOf(error)} Or run ${inert(byHand)} yourself, and then “killick: Restart Server”.`,
      "Try Again",
      "Copy Command",
      "Show Log",
    );
    if (choice === "Copy Command") await env.clipboard.writeText(byHand);
    if (choice === "Show Log") this.log.show();
    return choice === "Try Again" && this.install();
  }

  private configured(setting: string): Program | undefined {
    const file = setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
    if (path.isAbsolute(file)) return { command: file, args: [] };
    if (path.basename(file) === file) return this.onPath(file);
    // Even the user's own relative path would let the workspace supply the file.
    if (!workspace.isTrusted) {
      throw new Error(`${PATH_SETTING} is relative. Make it absolute, or trust this workspace.`);
    }
    const folder = workspace.workspaceFolders?.[0];
    return folder && { command: path.join(folder.uri.fsPath, file), args: [] };
  }

  private onPath(name: string): Program | undefined {
    const command = this.programs.onPath(name);
    return command === undefined ? undefined : { command, args: [] };
  }

  private async answers(server: Program): Promise<boolean> {
    try {
      const timeout = AbortSignal.timeout(PROBE_TIMEOUT_MS);
      const version = (await this.programs.run(server, ["version"], timeout)).trim();
      this.log.info(`${server.command}: ${version}`);
      return version.startsWith("killick ");
    } catch (error) {
      this.log.warn(String(error));
      return false;
    }
  }
}

/** Where it is set. A remote window's user settings do not list it, since it names a machine's file. */
export async function openPathSetting(): Promise<void> {
  const isOfWorkspace = workspace.getConfiguration().inspect(PATH_SETTING)?.workspaceValue;
  const page = isOfWorkspace ? "WorkspaceSettings" : env.remoteName ? "RemoteSettings" : "Settings";
  await commands.executeCommand(`workbench.action.open${page}`, { query: PATH_SETTING });
}
