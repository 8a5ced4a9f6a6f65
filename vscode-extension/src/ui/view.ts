/** The Memories view: by condition, then by file. */

import * as path from "node:path";
import {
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
import { argumentsOf, type Memory } from "../protocol";
import { inert } from "../text";
import { byCondition, conditionOf, countStale, type Condition } from "./conditions";
import { mainAnchor, revealCommand } from "./places";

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
    this.command = revealCommand(memory);
    // The manifest picks the inline buttons by this. A forced reseal is never one click away.
    const unforced = memory.actions.filter((action) => !argumentsOf(action).force);
    this.contextValue = ["memory", ...unforced.map((action) => action.command)].join(" ");
  }
}

class Group extends TreeItem {
  constructor(
    id: string,
    label: string,
    readonly children: (Group | MemoryRow)[],
  ) {
    super(label, TreeItemCollapsibleState.Expanded);
    this.id = id;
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
    const value = countStale(catalog.memories);
    view.badge = { value, tooltip: `${value} stale` };
  });
  return Disposable.from(view, updates, outdated);
}

function conditionGroup(condition: Condition, memories: Memory[]): Group {
  const byFile = Map.groupBy(memories, (memory) => fileOf(memory)?.toString() ?? "");
  const children = [...byFile]
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap<Group | MemoryRow>(([file, inFile]) => {
      const rows = inFile.sort(inReadingOrder).map((memory) => new MemoryRow(memory));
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

function fileGroup(condition: Condition, file: Uri, rows: MemoryRow[]): Group {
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
  const file = mainAnchor(memory)?.path;
  return file ? Uri.joinPath(Uri.parse(memory.root), file) : undefined;
}

function inReadingOrder(a: Memory, b: Memory): number {
  const lineOf = (memory: Memory) => mainAnchor(memory)?.location?.range.start.line ?? 0;
  return lineOf(a) - lineOf(b) || a.claim.localeCompare(b.claim);
}
