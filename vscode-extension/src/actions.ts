/** What the user can do. The server decides and writes; this only asks the questions. */

import * as path from "node:path";
import { commands, Uri, window } from "vscode";
import { type Command } from "vscode-languageclient";
import { type Catalog } from "./catalog";
import { ServerCommand, type Arguments, type Memory } from "./protocol";
import { type Review } from "./review";
import { type Server } from "./server/server";
import { inert, messageOf } from "./text";
import { askForClaim } from "./ui/claimBox";
import { urgentFirst } from "./ui/conditions";
import { pickAction, pickMemory, searchMemories } from "./ui/pickers";
import { isIn, revealCommand } from "./ui/places";

/** A draft, which another editor may have begun, holds its own claim. */
const DRAFT = /\/drafts\/draft-[0-9a-f]+\.md$/;

export class Actions {
  constructor(
    private readonly server: Server,
    private readonly catalog: Catalog,
    private readonly review: Review,
  ) {}

  /** Run one of the server's commands, with a box, a list or a diff where it would open a file. */
  async run(command: string, args: Arguments): Promise<void> {
    const lacksClaim = args.claim === undefined && !DRAFT.test(args.uri ?? "");
    try {
      if (command === ServerCommand.remember && lacksClaim) await this.askToRemember(args);
      else if (command === ServerCommand.supersede && lacksClaim) await this.askToSupersede(args);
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
    const { start, end } = editor.selection;
    const range = {
      start: { line: start.line, character: start.character },
      end: { line: end.line, character: end.character },
    };
    if (await this.server.ensureRunning()) {
      const uri = editor.document.uri.toString();
      await commands.executeCommand(ServerCommand.remember, { uri, range });
    }
  }

  async search(): Promise<void> {
    const recall = async (query: string) => (query.trim() ? this.server.memories(query) : []);
    const memory = await searchMemories(recall, this.catalog.memories);
    if (memory) await perform(revealCommand(memory));
  }

  /** Without a memory, the user picks one: those at the cursor come first. */
  async supersede(memory?: Memory): Promise<void> {
    const all = urgentFirst(this.catalog.memories);
    const candidates = [...new Set([...all.filter(isAtCursor), ...all])];
    memory ??= await pickMemory(candidates, "The memory to supersede");
    if (memory) await this.runOn(memory, ServerCommand.supersede);
  }

  async runOn({ id, root }: Memory, command: string): Promise<void> {
    await commands.executeCommand(command, { id, root });
  }

  async offerActions(memory: Memory): Promise<void> {
    const action = await pickAction(memory);
    if (action) await perform(action);
  }

  private async showChanges({ ids = [], root }: Arguments): Promise<void> {
    await this.review.start([{ ids, root }]);
  }

  private async askToRemember(args: Arguments): Promise<void> {
    const { uri = "", range } = args;
    const offer = range && (await this.server.titleOf(ServerCommand.remember, uri, range));
    const title = offer ?? `Remember something about ${path.posix.basename(Uri.parse(uri).path)}`;
    const prompt = "Name the values and calls that matter, and they are checked on every edit.";
    await askForClaim({ title, prompt }, (claim) =>
      this.server.execute(ServerCommand.remember, { ...args, claim }),
    );
  }

  private async askToSupersede(args: Arguments): Promise<void> {
    const [old] = await this.named(args);
    if (!old) throw new Error("that memory is no longer active");
    const question = {
      title: old.violated ? "Change the rule: what shall hold?" : "Reword: what is true now?",
      prompt: `Replaces “${old.claim}”${old.reason ? ` (${old.reason})` : ""}.`,
      value: old.suggestion ?? old.claim,
    };
    await askForClaim(question, (claim) =>
      this.server.execute(ServerCommand.supersede, { ...args, claim }),
    );
  }

  private async retractWithUndo(args: Arguments): Promise<void> {
    const { claim } = (await this.server.execute(ServerCommand.retract, args)) as Memory;
    void window.showInformationMessage(`Retracted “${inert(claim)}”`, "Undo").then((undo) => {
      if (undo) void this.run(ServerCommand.restore, { id: args.id, root: args.root });
    });
  }

  private async chooseAmong(args: Arguments): Promise<void> {
    const memories = urgentFirst(await this.named(args));
    const memory = memories.length > 1 ? await pickMemory(memories, "Memories here") : memories[0];
    if (memory) await this.offerActions(memory);
  }

  /** From the server, since the catalog can be a moment behind the edit that led here. */
  private async named({ id, ids = id ? [id] : [], root }: Arguments): Promise<Memory[]> {
    const memories = await this.server.memories();
    return memories.filter((each) => ids.includes(each.id) && (root ?? each.root) === each.root);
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
