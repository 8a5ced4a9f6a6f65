/** What the user can do. The server decides and writes; this only asks the questions. */

import { commands, window } from "vscode";
import { type Command } from "vscode-languageclient";
import { type Catalog } from "./catalog";
import { Evidence } from "./evidence";
import { ServerCommand, type Arguments, type Found, type Memory, type Receipt } from "./protocol";
import { type Review } from "./review";
import { type Server } from "./server/server";
import { inert, messageOf } from "./text";
import { type ClaimBox, type Question } from "./ui/claimBox";
import { pickAction, pickMemory, searchMemories } from "./ui/pickers";
import { isIn, placeOf } from "./ui/places";

const RECEIPT_MS = 8000;

/** A draft, which another editor may have begun, holds its own claim. */
const DRAFT = /\/drafts\/draft-[0-9a-f]+\.md$/;

export class Actions {
  constructor(
    private readonly server: Server,
    private readonly catalog: Catalog,
    private readonly review: Review,
    private readonly box: ClaimBox,
  ) {}

  /** Run one of the server's commands, with a box, a list or a diff where it would open a file. */
  async run(command: string, args: Arguments): Promise<void> {
    const { remember, supersede } = ServerCommand;
    try {
      if (DRAFT.test(args.uri ?? "")) await this.server.execute(command, args);
      else if (args.claim !== undefined) await this.save(command, args);
      else if (command === remember) await this.box.ask(this.toRemember(args));
      else if (command === supersede) await this.box.ask(this.toSupersede(args));
      else if (command === ServerCommand.retract) await this.retractWithUndo(args);
      else if (command === ServerCommand.open) await this.chooseAmong(args);
      else if (command === ServerCommand.showChanges) await this.showChanges(args);
      else await this.server.execute(command, args);
    } catch (refusal) {
      void window.showWarningMessage(`killick: ${messageOf(refusal)}`);
    }
  }

  async rememberHere(): Promise<void> {
    const editor = window.activeTextEditor;
    if (editor?.document.uri.scheme !== "file") {
      void window.showInformationMessage(
        "Put the cursor in a saved file, on the code to remember.",
      );
      return;
    }
    // Starting the server can take a while, in which the cursor may move.
    const place = placeOf(editor);
    if (await this.server.ensureRunning()) {
      await commands.executeCommand(ServerCommand.remember, place);
    }
  }

  async search(): Promise<void> {
    const command = await searchMemories((query) => this.server.find({ query }), this.catalog);
    if (command) await perform(command);
  }

  /** The user picks the memory. Those at the cursor come first. */
  async supersede(): Promise<void> {
    const all = this.catalog.memories;
    const candidates = [...new Set([...all.filter(isAtCursor), ...all])];
    const memory = await pickMemory(candidates, "The memory to supersede");
    if (memory) await this.runOn(memory, ServerCommand.supersede);
  }

  async runOn({ id, root }: Found, command: string): Promise<void> {
    await commands.executeCommand(command, { id, root });
  }

  async offerActions(memory: Memory): Promise<void> {
    const action = await pickAction(memory);
    if (action) await perform(action);
  }

  private async showChanges({ ids = [], root }: Arguments): Promise<void> {
    await this.review.start([{ ids, root }]);
  }

  private async toRemember(args: Arguments): Promise<Question> {
    const evidence = await Evidence.of(this.server, args);
    return {
      evidence,
      words: () => ({
        title: `Remember something${evidence.names && ` about ${evidence.names}`}`,
        prompt: `${evidence.checks} Alt+Up widens, Alt+Down narrows, Ctrl+Space adds.`,
      }),
      save: (claim) =>
        this.save(ServerCommand.remember, { ...args, claim, anchors: evidence.anchors }),
    };
  }

  private async toSupersede(args: Arguments): Promise<Question> {
    const [[old], evidence] = await Promise.all([this.named(args), Evidence.of(this.server, args)]);
    if (!old) throw new Error("that memory is no longer active");
    return {
      evidence,
      value: old.suggestion ?? old.claim,
      words: () => ({
        title: old.violated ? "Change the rule: what shall hold?" : "Reword: what is true now?",
        prompt: [
          `Replaces “${old.claim}”${old.reason ? ` (${old.reason})` : ""}.`,
          evidence.names ? `Rests on ${evidence.names}.` : "Ctrl+Space gives it code to rest on.",
        ].join(" "),
      }),
      save: (claim) => {
        const anchors = evidence.isChanged ? evidence.anchors : undefined;
        return this.save(ServerCommand.supersede, { ...args, claim, anchors });
      },
    };
  }

  /** A notification without a button is cut short after one line, and a warning is longer. */
  private async save(command: string, args: Arguments): Promise<void> {
    const receipt = (await this.server.execute(command, { ...args, quiet: true })) as Receipt;
    const message = inert(receipt.message ?? "");
    if (receipt.warnings.length + receipt.falls.length === 0) {
      window.setStatusBarMessage(`killick: ${message}`, RECEIPT_MS);
      return;
    }
    void window.showWarningMessage(message, "Reword").then((reword) => {
      if (reword) void this.run(ServerCommand.supersede, { id: receipt.id, root: args.root });
    });
  }

  private async retractWithUndo(args: Arguments): Promise<void> {
    const retraction = this.server.execute(ServerCommand.retract, { ...args, quiet: true });
    const { claim, message = "" } = (await retraction) as Receipt;
    const news = inert(`Retracted “${claim}”. ${message}`);
    void window.showInformationMessage(news, "Undo").then((undo) => {
      if (undo) void this.run(ServerCommand.restore, { id: args.id, root: args.root });
    });
  }

  private async chooseAmong(args: Arguments): Promise<void> {
    const memories = await this.named(args);
    const memory = memories.length > 1 ? await pickMemory(memories, "Memories here") : memories[0];
    if (memory) await this.offerActions(memory);
  }

  /** From the server, since the catalog can be a moment behind the edit that led here. */
  private async named({ id, ids = id ? [id] : [], root }: Arguments): Promise<Memory[]> {
    const isNamed = (each: Memory) => ids.includes(each.id) && (root ?? each.root) === each.root;
    const files = this.catalog.memories.filter(isNamed).map(({ uri }) => uri);
    // The whole list takes seconds in a large store.
    const asked = files.length === ids.length ? files : [undefined];
    const listings = await Promise.all(asked.map((uri) => this.server.listing(uri)));
    return listings.flatMap(({ memories }) => memories.filter(isNamed));
  }
}

async function perform({ command, arguments: args = [] }: Command): Promise<void> {
  await commands.executeCommand(command, ...(args as unknown[]));
}

function isAtCursor(memory: Memory): boolean {
  const editor = window.activeTextEditor;
  if (!editor) return false;
  const { line } = editor.selection.active;
  return memory.anchors.some(
    ({ location }) =>
      location &&
      location.range.start.line <= line &&
      line <= location.range.end.line &&
      isIn(location, editor.document.uri),
  );
}
