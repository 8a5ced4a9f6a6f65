/** The rows of the Memories view. */

import * as path from "node:path";
import { Range, TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import { hasChanges } from "../doubts";
import { offers, ServerCommand, type Condition, type Found } from "../protocol";
import { type Memory, type Problem } from "../protocol";
import { capitalized, inert } from "../text";
import { lookOf } from "./conditions";
import { mainAnchor, revealCommand, shownPath } from "./places";

export class Row extends TreeItem {
  children: () => Row[] = () => [];
  /** Those that its buttons act on. */
  memories: readonly Memory[] = [];

  /** On a line of its own, since a claim alone fills a side bar of the usual width. */
  protected explain(reason: string | undefined): void {
    if (!reason) return;
    const line = new Row("");
    line.id = `why ${this.id}`;
    line.description = line.tooltip = inert(reason);
    line.accessibilityInformation = { label: inert(reason) };
    line.command = this.command;
    this.collapsibleState = TreeItemCollapsibleState.Expanded;
    this.children = () => [line];
  }
}

export class Group extends Row {
  constructor(id: string, label: string, memories: readonly Memory[], isFolded = false) {
    const { Collapsed, Expanded } = TreeItemCollapsibleState;
    super(label, isFolded ? Collapsed : Expanded);
    this.id = id;
    this.memories = memories;
    this.contextValue = memories.some(hasChanges) ? ServerCommand.showChanges : "";
  }
}

export class MemoryRow extends Row {
  constructor(
    readonly memory: Memory,
    condition: Condition,
    reason: string | undefined,
  ) {
    super(inert(memory.claim));
    const verdict = `${capitalized(condition.label)}: ${reason ?? memory.reason ?? condition.meaning}`;
    // VS Code keeps a known row folded, which would hide the reason of one that has turned stale.
    this.id = `${condition.name} memory ${memory.uri}`;
    this.accessibilityInformation = { label: inert(`${memory.claim}. ${verdict}`) };
    this.memories = [memory];
    this.iconPath = lookOf(condition.name).icon;
    const kind = memory.kind === "fact" ? "" : memory.kind;
    const about = reason ? "" : (memory.reason ?? mainAnchor(memory)?.symbol);
    this.description = inert([kind, about].filter(Boolean).join(" · "));
    this.tooltip = [memory.claim, verdict].map(inert).join("\n\n");
    this.command =
      condition.name === "edited" && hasChanges(memory)
        ? { title: "Show What Changed", command: "killick.reviewFrom", arguments: [memory] }
        : revealCommand(memory);
    // The manifest picks the inline buttons by this. A forced reseal is never one click away.
    const unforced = memory.actions.map((each) => each.command).filter((c) => offers(memory, c));
    this.contextValue = ["memory", ...unforced].join(" ");
    // The row above has the file's folder, which would leave no room for the news.
    const file = mainAnchor(memory)?.path ?? "";
    this.explain(reason?.startsWith(file) ? reason.slice(file.lastIndexOf("/") + 1) : reason);
  }
}

export class RetractedRow extends Row {
  constructor(readonly memory: Found) {
    super(inert(memory.claim));
    this.id = `retracted ${memory.uri}`;
    this.iconPath = lookOf("retracted").icon;
    this.command = { title: "Open", command: "vscode.open", arguments: [Uri.parse(memory.uri)] };
    this.contextValue = "retired";
  }
}

export class ProblemRow extends Row {
  constructor({ location, message }: Problem) {
    const file = Uri.parse(location.uri);
    super(inert(path.posix.basename(file.path)));
    const { line } = location.range.start;
    const selection = new Range(line, 0, line, 0);
    this.id = `unreadable ${location.uri}`;
    this.iconPath = lookOf("unreadable").icon;
    this.tooltip = [shownPath(file), message].map(inert).join("\n\n");
    this.command = { title: "Open", command: "vscode.open", arguments: [file, { selection }] };
    this.explain(message);
  }
}
