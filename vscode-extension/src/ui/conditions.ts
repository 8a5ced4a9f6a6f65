/** How each of the server's conditions looks. The server says which there are, and in what order. */

import { ThemeColor, ThemeIcon } from "vscode";
import { type Condition, type Listing } from "../protocol";

export interface Look {
  icon: ThemeIcon;
  tone: "stale" | "changed" | "calm";
}

const WARNING = "problemsWarningIcon.foreground";
const INFO = "problemsInfoIcon.foreground";
const MUTED = "descriptionForeground";

const PLAIN = look("circle-large-outline", MUTED, "calm");
const LOOKS: Record<string, Look> = {
  unreadable: look("error", "problemsErrorIcon.foreground", "stale"),
  violated: look("law", WARNING, "stale"),
  stale: look("warning", WARNING, "stale"),
  contradicted: look("circle-slash", WARNING, "stale"),
  tension: look("arrow-swap", WARNING, "stale"),
  edited: look("diff-modified", INFO, "changed"),
  moved: look("arrow-right", INFO, "changed"),
  unchecked: look("eye-closed", MUTED, "calm"),
  inferred: look("question", INFO, "calm"),
  unsealed: look("unlock", MUTED, "calm"),
  verified: look("pass", "testing.iconPassed", "calm"),
  retracted: look("archive", MUTED, "calm"),
};

export function lookOf(condition: string): Look {
  return LOOKS[condition] ?? PLAIN;
}

export function needingALook({ conditions }: Listing): Condition[] {
  return conditions.filter((each) => each.needs_a_look);
}

function look(icon: string, color: string, tone: Look["tone"]): Look {
  return { icon: new ThemeIcon(icon, new ThemeColor(color)), tone };
}
