/** The Memories view: by condition, then by file, and those in doubt then by change. */

import * as path from "node:path";
import {
  commands,
  Disposable,
  EventEmitter,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
} from "vscode";
import { type Catalog } from "../catalog";
import { byChange, changedFileOf, hasChanges } from "../doubts";
import { offers, type Memory } from "../protocol";
import { inert } from "../text";
import { byCondition, conditionOf, countsOf, EDITED, type Condition } from "./conditions";
import { inReadingOrder, mainAnchor, revealCommand } from "./places";

const MOST_CALM_ROWS_UNFOLDED = 30;

export class MemoryRow extends TreeItem {
  constructor(readonly memory: Memory) {
    super(inert(memory.claim));
    const condition = conditionOf(memory);
    this.id = memory.uri;
    this.iconPath = condition.icon;
    this.description = inert(memory.reason ?? mainAnchor(memory)?.symbol ?? "");
    this.tooltip = [memory.claim, `${condition.name}: ${memory.reason ?? condition.meaning}`]
      .map(inert)
      .join("\n\n");
    this.command =
      condition === EDITED && hasChanges(memory)
        ? { title: "Show What Changed", command: "killick.reviewFrom", arguments: [memory] }
        : revealCommand(memory);
    // The manifest picks the inline buttons by this. A forced reseal is never one click away.
    const unforced = memory.actions.map((each) => each.command).filter((c) => offers(memory, c));
    this.contextValue = ["memory", ...unforced].join(" ");
  }

  get memories(): Memory[] {
    return [this.memory];
  }
}

export class Group extends TreeItem {
  constructor(
    id: string,
    label: string,
    readonly children: (Group | MemoryRow)[],
  ) {
    super(label, TreeItemCollapsibleState.Expanded);
    this.id = id;
    this.contextValue = this.memories.some(hasChanges) ? "killick.showChanges" : "";
  }

  get memories(): Memory[] {
    return this.children.flatMap((child) => child.memories);
  }
}

export function registerView(catalog: Catalog): Disposable {
  const outdated = new EventEmitter<void>();
  let drawn = "";
  const view = window.createTreeView<Group | MemoryRow>("killick.memories", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: outdated.event,
      getTreeItem: (item) => item,
      getChildren: (parent) =>
        parent instanceof Group
          ? parent.children
          : byCondition(catalog.memories).map((group) => conditionGroup(...group)),
    },
  });
  const updates = catalog.onDidChange(() => {
    // A redraw that comes while VS Code still fetches the groups' rows leaves those groups folded.
    const listed = JSON.stringify(catalog.memories);
    if (listed !== drawn) outdated.fire();
    drawn = listed;
    const counts = countsOf(catalog.memories);
    const value = counts.reduce((sum, { count }) => sum + count, 0);
    view.badge = { value, tooltip: counts.map(({ label }) => label).join(", ") };
    void commands.executeCommand(
      "setContext",
      "killick.hasDoubts",
      catalog.memories.some(hasChanges),
    );
  });
  return Disposable.from(view, updates, outdated);
}

function conditionGroup(condition: Condition, memories: Memory[]): Group {
  const byFile = Map.groupBy(memories, (memory) => fileOf(memory)?.toString() ?? "");
  const children = [...byFile]
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap<Group | MemoryRow>(([file, inFile]) => {
      const rows =
        condition === EDITED
          ? byChange(inFile).flatMap((sharing) => changeGroup(file, sharing))
          : inFile.sort(inReadingOrder).map((memory) => new MemoryRow(memory));
      return file ? fileGroup(condition, Uri.parse(file), rows) : rows;
    });
  const group = new Group(condition.name, condition.name, children);
  group.description = String(memories.length);
  group.tooltip = condition.meaning;
  if (condition.tone === "calm" && memories.length > MOST_CALM_ROWS_UNFOLDED) {
    group.collapsibleState = TreeItemCollapsibleState.Collapsed;
  }
  return group;
}

/** A change that concerns one memory needs no row of its own. */
function changeGroup(file: string, memories: Memory[]): (Group | MemoryRow)[] {
  const rows = memories.map((memory) => new MemoryRow(memory));
  const symbol = memories[0]?.changes[0]?.symbol;
  if (!symbol || rows.length === 1) return rows;
  const group = new Group(`change ${file} ${memories[0]?.uri}`, inert(symbol), rows);
  group.description = String(rows.length);
  return [group];
}

function fileGroup(condition: Condition, file: Uri, rows: (Group | MemoryRow)[]): Group {
  const shown = inert(workspace.asRelativePath(file));
  const { dir, base } = path.parse(shown);
  const group = new Group(`${condition.name} ${file.toString()}`, base, rows);
  group.description = dir;
  group.tooltip = shown;
  // The file's icon, without the colours and counts of its problems, which say nothing of a memory.
  group.resourceUri = file.with({ scheme: "killick" });
  group.iconPath = ThemeIcon.File;
  return group;
}

function fileOf(memory: Memory): Uri | undefined {
  if (conditionOf(memory) === EDITED && memory.changes.length > 0) return changedFileOf(memory);
  const file = mainAnchor(memory)?.path;
  return file ? Uri.joinPath(Uri.parse(memory.root), file) : undefined;
}
