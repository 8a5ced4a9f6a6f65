/** The Memories view: by condition, then by file, and those in doubt then by change. */

import * as path from "node:path";
import { commands, Disposable, EventEmitter, ThemeIcon, Uri, window } from "vscode";
import { type Catalog } from "../catalog";
import { byChange, changedFileOf, hasChanges } from "../doubts";
import { type Condition, type Memory } from "../protocol";
import { capitalized, inert } from "../text";
import { lookOf, needingALook } from "./conditions";
import { inReadingOrder, mainFileOf, shownPath } from "./places";
import { Group, MemoryRow, ProblemRow, RetractedRow, type Row } from "./rows";

const MOST_ROWS_UNFOLDED = 30;
const DOUBLE_CLICK_MS = 500;

export function registerView(catalog: Catalog): Disposable {
  const outdated = new EventEmitter<void>();
  let drawn = "";
  const view = window.createTreeView<Row>("killick.memories", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: outdated.event,
      getTreeItem: (item) => item,
      getChildren: (parent) => parent?.children() ?? groupsOf(catalog),
    },
  });
  const updates = catalog.onDidChange(() => {
    // A redraw that comes while VS Code still fetches the groups' rows leaves those groups folded.
    const listed = JSON.stringify([catalog.memories, catalog.problems, catalog.retracted]);
    if (listed !== drawn) outdated.fire();
    drawn = listed;
    const counts = needingALook(catalog);
    const value = counts.reduce((sum, { count }) => sum + count, 0);
    view.badge = { value, tooltip: counts.map(({ text }) => text).join(", ") };
    const hasDoubts = catalog.memories.some(hasChanges);
    void commands.executeCommand("setContext", "killick.hasDoubts", hasDoubts);
    void commands.executeCommand("setContext", "killick.isListed", catalog.isListed);
  });
  return Disposable.from(view, updates, outdated);
}

let lastPress = -Infinity;

/**
 * The handler of a row's button. The second click of a double click is dropped: it finds its row
 * gone, or lands on the one that took its place.
 */
export function onPress<Pressed extends Row>(act: (row: Pressed) => unknown) {
  return (row: Pressed | undefined): unknown => {
    const isSecond = performance.now() - lastPress < DOUBLE_CLICK_MS;
    if (!row || isSecond) return undefined;
    lastPress = performance.now();
    return act(row);
  };
}

function groupsOf(catalog: Catalog): Group[] {
  const groups = catalog.conditions.map((condition) => conditionGroup(catalog, condition));
  if (catalog.retracted.length === 0) return groups;
  const retracted = new Group("retracted", "Retracted", [], true);
  retracted.description = String(catalog.retracted.length);
  retracted.tooltip = "Withdrawn, until somebody restores it.";
  retracted.children = () => catalog.retracted.map((each) => new RetractedRow(each));
  return [...groups, retracted];
}

function conditionGroup(catalog: Catalog, condition: Condition): Group {
  const { name, label, meaning, count } = condition;
  const memories = catalog.memories.filter((each) => each.condition === name);
  const isLong = count > MOST_ROWS_UNFOLDED;
  const isFolded = isLong && lookOf(name).tone === "calm";
  const rowOf = (memory: Memory) => new MemoryRow(memory, condition, reasonOf(catalog, memory));
  const rowsOf = (some: Memory[]) =>
    name === "edited"
      ? byChange(some).flatMap((sharing) => changeGroup(sharing, rowOf))
      : some.toSorted(inReadingOrder).map(rowOf);
  const files = () =>
    [...Map.groupBy(memories, (memory) => fileOf(memory)?.toString() ?? "")]
      .sort(([a], [b]) => a.localeCompare(b))
      .flatMap(([file, inFile]) => {
        if (!file) return rowsOf(inFile);
        const group = fileGroup(name, Uri.parse(file), inFile, isLong);
        group.children = () => rowsOf(inFile);
        return [group];
      });

  const group = new Group(name, capitalized(label), memories, isFolded);
  group.description = String(count);
  group.tooltip = meaning;
  group.children =
    name === "unreadable" ? () => catalog.problems.map((each) => new ProblemRow(each)) : files;
  return group;
}

/** A change that concerns one memory needs no row of its own. */
function changeGroup(memories: Memory[], rowOf: (memory: Memory) => Row): Row[] {
  const symbol = memories[0]?.changes[0]?.symbol;
  if (!symbol || memories.length === 1) return memories.map(rowOf);
  const group = new Group(`change ${memories[0]?.uri}`, inert(symbol), memories);
  group.description = String(memories.length);
  group.iconPath = new ThemeIcon("code");
  group.children = () => memories.map(rowOf);
  return [group];
}

function fileGroup(condition: string, file: Uri, memories: Memory[], isFolded: boolean): Group {
  const shown = inert(shownPath(file));
  const { dir, base } = path.parse(shown);
  const group = new Group(`${condition} ${file.toString()}`, base, memories, isFolded);
  group.description = isFolded ? `${memories.length} · ${dir}`.replace(/ · $/, "") : dir;
  group.tooltip = shown;
  // The file's icon, without the colours and counts of its problems, which say nothing of a memory.
  group.resourceUri = file.with({ scheme: "killick" });
  group.iconPath = ThemeIcon.File;
  return group;
}

function fileOf(memory: Memory): Uri | undefined {
  if (memory.condition === "edited" && memory.changes.length > 0) return changedFileOf(memory);
  return mainFileOf(memory);
}

/** What stands against a memory. An edit is told by the rows above it. */
function reasonOf(catalog: Catalog, memory: Memory): string | undefined {
  switch (memory.condition) {
    case "tension": {
      const isRival = ({ id, root }: Memory) =>
        id !== memory.id && root === memory.root && memory.tensions.includes(id);
      const rival = catalog.memories.find(isRival);
      return rival ? `against “${rival.claim}”` : "retired on another branch";
    }
    case "inferred":
      return memory.falsifier ? `wrong if ${memory.falsifier}` : undefined;
    case "violated":
    case "stale":
    case "contradicted":
    case "unchecked":
      return memory.reason ?? undefined;
    default:
      return undefined;
  }
}
