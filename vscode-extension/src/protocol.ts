/** What the killick server adds to LSP, as far as this extension uses it. */

import { type Command, type Location, type Range } from "vscode-languageclient";
import { NotificationType, RequestType } from "vscode-languageclient";

export type State = "ok" | "moved" | "stale" | "unanchored";

export interface Anchor {
  state: State;
  path: string | null;
  symbol: string | null;
  /** Added by the server, and not by the memory's author. */
  implied: boolean;
  location: Location | null;
}

/** A memory of any status, unchecked. */
export interface Found {
  id: string;
  claim: string;
  /** Of the memory's own file. */
  uri: string;
  root: string;
}

export interface Memory extends Found {
  /** The name of one of the server's conditions. */
  condition: string;
  /** That condition's, if the memory came in a listing. */
  label?: string;
  /** A rule that the code breaks. Its state is stale, but it stays in force. */
  violated: boolean;
  reason: string | null;
  suggestion: string | null;
  kind: string;
  state: State;
  falsifier: string | null;
  tensions: string[];
  anchors: Anchor[];
  /** The nearest first. */
  changes: { path: string; symbol: string | null }[];
  /** The commands that the server would accept for this memory now. */
  actions: Command[];
}

export interface Condition {
  name: string;
  label: string;
  meaning: string;
  needs_a_look: boolean;
  count: number;
  /** `2 open questions` */
  text: string;
}

/** A file that cannot be read as a memory. */
export interface Problem {
  message: string;
  location: Location;
}

export interface Listing {
  memories: readonly Memory[];
  problems: readonly Problem[];
  /** Those that occur, the most urgent first. */
  conditions: readonly Condition[];
}

/** What a command that writes a memory answers. */
export interface Receipt {
  id: string;
  claim: string;
  warnings: string[];
  falls: string[];
  message?: string;
}

/** Something that a claim can rest on. */
export interface Target {
  anchor: string;
  name: string;
  path: string;
  /** How the claim would be checked, as a sentence. */
  check: string;
}

export interface Targets {
  root: string;
  meant: Target[];
  /** All that holds the place, the narrowest first. */
  around: Target[];
  /** The declarations of its file. */
  others: Target[];
}

/** A file as it was sealed, to lay beside the present one. */
export interface Diff {
  path: string;
  /** The declarations to look at, and where they are now. */
  changed: string[];
  ranges: Range[];
  sealed: string | null;
  why_not: string | null;
  /** The change that tells most about the first claim. Null when the file is gone. */
  location: Location | null;
  ids: string[];
}

export interface Changes {
  memories: Memory[];
  diffs: Diff[];
  /** A reseal that is given this is refused if the code has changed since. */
  shown: Record<string, string>;
}

/** The one object that each of the server's commands takes. */
export interface Arguments {
  id?: string;
  ids?: string[];
  root?: string;
  uri?: string;
  range?: Range;
  claim?: string;
  anchors?: string[];
  force?: boolean;
  quiet?: boolean;
  query?: string;
  status?: string;
  format?: string;
  shown?: Changes["shown"];
}

export const ServerCommand = {
  remember: "killick.remember",
  supersede: "killick.supersede",
  reseal: "killick.reseal",
  showChanges: "killick.showChanges",
  retract: "killick.retract",
  restore: "killick.restore",
  confirm: "killick.confirm",
  targets: "killick.targets",
  find: "killick.find",
  open: "killick.open",
  graph: "killick.graph",
} as const;

export const MemoriesRequest = new RequestType<{ uri?: string }, Listing, void>("killick/memories");
export const ChangesRequest = new RequestType<Arguments, Changes, void>("killick/changes");
export const EndpointRequest = new RequestType<
  { uri: string },
  { url: string; token: string },
  void
>("killick/endpoint");
export const DidChangeMemories = new NotificationType("killick/didChangeMemories");

/** Whether the server would accept a command for a memory, unforced. */
export function offers(memory: Memory, command: string): boolean {
  return memory.actions.some(
    (each) => each.command === command && !(each.arguments?.[0] as Arguments | undefined)?.force,
  );
}
