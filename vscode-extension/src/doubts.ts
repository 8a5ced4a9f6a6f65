/** Which memories have changes to show, and which of them share one. */

import { Uri } from "vscode";
import { offers, ServerCommand, type Memory } from "./protocol";
import { type Batch } from "./review";
import { inReadingOrder } from "./ui/places";

export function hasChanges(memory: Memory): boolean {
  return offers(memory, ServerCommand.showChanges);
}

/** The file of its nearest change. */
export function changedFileOf({ root, changes: [nearest] }: Memory): Uri | undefined {
  return nearest && Uri.joinPath(Uri.parse(root), nearest.path);
}

/** Grouped by their nearest change, file by file. */
export function byChange(memories: readonly Memory[]): Memory[][] {
  const fileOf = (memory: Memory) => changedFileOf(memory)?.toString() ?? "";
  const sorted = memories.toSorted(
    (a, b) => fileOf(a).localeCompare(fileOf(b)) || inReadingOrder(a, b),
  );
  const keyOf = ({ root, changes: [nearest] }: Memory) =>
    JSON.stringify([root, nearest?.path, nearest?.symbol]);
  return [...Map.groupBy(sorted, keyOf).values()];
}

/** Every change, the most urgent first. With `first`, from that memory's change on. */
export function everyChange(memories: readonly Memory[], first?: Memory): Batch[] {
  const byStaleness = Map.groupBy(memories.filter(hasChanges), ({ state }) => state === "stale");
  const groups = [...byStaleness.values()].flatMap(byChange);
  const start = groups.findIndex((group) => group.some((each) => each.uri === first?.uri));
  const rest = groups.splice(Math.max(start, 0));
  return [...rest, ...groups].flatMap(together);
}

/** As few batches as can be: one for each project. */
export function together(memories: readonly Memory[]): Batch[] {
  const byRoot = Map.groupBy(memories.filter(hasChanges), (memory) => memory.root);
  return [...byRoot].map(([root, some]) => ({ root, ids: some.map((memory) => memory.id) }));
}
