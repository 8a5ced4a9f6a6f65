/** A verdict's state and flags as one word, and how each such word looks. */

import { ThemeColor, ThemeIcon } from "vscode";
import { type Memory } from "../protocol";

export interface Condition {
  name: string;
  meaning: string;
  icon: ThemeIcon;
  tone: "stale" | "changed" | "calm";
}

const INFO = "problemsInfoIcon.foreground";
const MUTED = "descriptionForeground";

const VIOLATED: Condition = {
  name: "Violated",
  meaning: "The code breaks this rule, which stays in force. Mend the code.",
  icon: icon("law", "problemsWarningIcon.foreground"),
  tone: "stale",
};
const STALE: Condition = {
  name: "Stale",
  meaning: "Its evidence broke, or it expired. Agents are not told the claim.",
  icon: icon("warning", "problemsWarningIcon.foreground"),
  tone: "stale",
};
export const EDITED: Condition = {
  name: "Edited",
  meaning: "The code changed since it was sealed. Read it before relying on the claim.",
  icon: icon("diff-modified", INFO),
  tone: "changed",
};
const MOVED: Condition = {
  name: "Moved",
  meaning: "Its evidence holds, in a new place or under a new name.",
  icon: icon("arrow-right", INFO),
  tone: "changed",
};
const UNCHECKED: Condition = {
  name: "Unchecked",
  meaning: "Its evidence cannot be found while the file has syntax errors.",
  icon: icon("question", MUTED),
  tone: "calm",
};
const UNSEALED: Condition = {
  name: "Unsealed",
  meaning: "Only the existence of its evidence is checked, or the code contradicts it.",
  icon: icon("unlock", MUTED),
  tone: "calm",
};
const VERIFIED: Condition = {
  name: "Verified",
  meaning: "Its evidence is as it was sealed.",
  icon: icon("pass", "testing.iconPassed"),
  tone: "calm",
};
const UNANCHORED: Condition = {
  name: "Unanchored",
  meaning: "Nothing in the code backs it.",
  icon: icon("circle-large-outline", MUTED),
  tone: "calm",
};

/** What most needs attention comes first. */
const ORDER = [VIOLATED, STALE, EDITED, MOVED, UNCHECKED, UNSEALED, VERIFIED, UNANCHORED];

export function conditionOf(memory: Memory): Condition {
  if (memory.violated) return VIOLATED;
  if (memory.state === "stale") return memory.reason_code === "unparsed" ? UNCHECKED : STALE;
  if (memory.state === "unanchored") return UNANCHORED;
  if (memory.edited) return EDITED;
  if (memory.state === "moved") return MOVED;
  return memory.sealed ? VERIFIED : UNSEALED;
}

/** The most urgent first. */
export function byCondition(memories: readonly Memory[]): [Condition, Memory[]][] {
  const groups = Map.groupBy(memories, conditionOf);
  return [...groups].sort(([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b));
}

export function urgentFirst(memories: readonly Memory[]): Memory[] {
  return byCondition(memories).flatMap(([, group]) => group);
}

/** Of those that need a look: `1 stale`, `3 edited`. */
export function countsOf(memories: readonly Memory[]): { count: number; label: string }[] {
  return byCondition(memories)
    .filter(([condition]) => [VIOLATED, STALE, EDITED].includes(condition))
    .map(([{ name }, { length }]) => ({ count: length, label: `${length} ${name.toLowerCase()}` }));
}

function icon(id: string, color: string): ThemeIcon {
  return new ThemeIcon(id, new ThemeColor(color));
}
