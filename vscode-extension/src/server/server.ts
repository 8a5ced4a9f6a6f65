/** The server's life, and the requests that it answers. */

import { EventEmitter, window, workspace, type LogOutputChannel, type Uri } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { ChangesRequest, DidChangeMemories, EndpointRequest, MemoriesRequest } from "../protocol";
import { ServerCommand, type Arguments, type Changes, type Found } from "../protocol";
import { type Listing, type Targets } from "../protocol";
import { messageOf } from "../text";
import { openPathSetting, type Locator } from "./locator";
import { type Program, type Programs } from "./programs";

/** `idle` until there is something to check, or the user asks. */
export type Status = "idle" | "starting" | "running" | "unavailable";

const STATUSES: Record<State, Status> = {
  [State.Starting]: "starting",
  [State.Running]: "running",
  [State.StartFailed]: "unavailable",
  [State.Stopped]: "unavailable",
};

const HOVER_COMMANDS = [ServerCommand.showChanges, ServerCommand.reseal, ServerCommand.supersede];

export class Server {
  private readonly statusChanged = new EventEmitter<Status>();
  private readonly memoriesChanged = new EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;
  readonly onDidChangeMemories = this.memoriesChanged.event;
  status: Status = "idle";

  private client: LanguageClient | undefined;
  private lastLaunch: Promise<unknown> = Promise.resolve();

  /** @param onCommand Gets the server's commands, from code actions and lenses, in its place. */
  constructor(
    private readonly locator: Locator,
    private readonly programs: Programs,
    private readonly log: LogOutputChannel,
    private readonly onCommand: (command: string, args: Arguments) => Promise<unknown>,
  ) {}

  /** Start, if that was never tried. */
  wake(): void {
    if (this.status === "idle") void this.restart(false);
  }

  /** As `wake`, but without a word when there is no server to start. */
  async wakeIfInstalled(): Promise<void> {
    if (await this.locator.find().catch(() => undefined)) this.wake();
  }

  /** Whether the server runs, after doing what it takes. */
  async ensureRunning(): Promise<boolean> {
    await this.lastLaunch;
    return this.status === "running" || this.restart(true);
  }

  async restart(isAskedFor: boolean): Promise<boolean> {
    try {
      if (await this.launchInTurn()) return true;
      return (await this.locator.offerInstallation(isAskedFor)) && (await this.launchInTurn());
    } catch (error) {
      void this.explainFailure(error);
      return false;
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  async sendSettings(): Promise<void> {
    if (!this.client?.isRunning()) return;
    const params = { settings: { killick: settings() } };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, params);
  }

  get version(): string | undefined {
    return this.client?.initializeResult?.serverInfo?.version;
  }

  /** The active memories, the most urgent first. With a memory's `uri`, only that one. */
  async listing(uri?: string): Promise<Listing> {
    const listing = await this.running().sendRequest(MemoriesRequest, { uri });
    const groups = Map.groupBy(listing.memories, (memory) => memory.condition);
    const memories = listing.conditions.flatMap(({ name, label }) =>
      (groups.get(name) ?? []).map((memory) => ({ ...memory, label })),
    );
    return { ...listing, memories };
  }

  async find(args: Arguments): Promise<Found[]> {
    return ((await this.execute(ServerCommand.find, args)) as { found: Found[] }).found;
  }

  async targets(args: Arguments): Promise<Targets> {
    return (await this.execute(ServerCommand.targets, args)) as Targets;
  }

  async changes(args: Arguments): Promise<Changes> {
    return this.running().sendRequest(ChangesRequest, args);
  }

  async endpoint(root: Uri): Promise<{ url: string; token: string }> {
    return this.running().sendRequest(EndpointRequest, { uri: root.toString() });
  }

  /** A page that carries its own content security policy. */
  async graph(root: Uri): Promise<string> {
    const args = { root: root.toString(), format: "html" };
    return ((await this.execute(ServerCommand.graph, args)) as { content: string }).content;
  }

  /** Rejects with the server's own words when it refuses. */
  async execute(command: string, args: Arguments): Promise<unknown> {
    return this.running().sendRequest(ExecuteCommandRequest.type, { command, arguments: [args] });
  }

  private running(): LanguageClient {
    if (!this.client?.isRunning()) throw new Error("the server is not running");
    return this.client;
  }

  /** Launches queue up, but never behind a question, which the user may leave unanswered. */
  private launchInTurn(): Promise<boolean> {
    this.setStatus("starting");
    const launch = this.lastLaunch
      .then(() => this.launch())
      .finally(() => this.setStatus(this.client?.isRunning() ? "running" : "unavailable"));
    this.lastLaunch = launch.catch(() => undefined);
    return launch;
  }

  /** Whether there was a server to launch. */
  private async launch(): Promise<boolean> {
    await this.stop();
    const program = await this.locator.find();
    if (!program) return false;
    const client = (this.client = this.clientFor(program));
    client.onNotification(DidChangeMemories, () => this.memoriesChanged.fire());
    // The client restarts a server that crashed, and says so itself when it gives up.
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) this.setStatus(STATUSES[newState]);
    });
    await client.start();
    return true;
  }

  private clientFor({ command, args }: Program): LanguageClient {
    return new LanguageClient(
      "killick",
      { command, args: [...args, "lsp"], options: this.programs.spawnOptions() },
      {
        // An anchor can rest on any file, and drafts lie outside the workspace.
        documentSelector: [{ scheme: "file" }],
        initializationOptions: () => ({ killick: settings(), commandLinks: true }),
        markdown: { isTrusted: { enabledCommands: HOVER_COMMANDS } },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          executeCommand: (name, [first]) => this.onCommand(name, (first ?? {}) as Arguments),
        },
      },
    );
  }

  private setStatus(status: Status): void {
    if (status === this.status) return;
    this.status = status;
    this.statusChanged.fire(status);
  }

  private async explainFailure(error: unknown): Promise<void> {
    const message = `killick did not start. ${messageOf(error)}`;
    const choice = await window.showErrorMessage(message, "Set Path", "Show Log");
    if (choice === "Set Path") await openPathSetting();
    if (choice === "Show Log") this.log.show();
  }
}

function settings(): unknown {
  return workspace.getConfiguration().get("killick");
}
