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

export interface Memory {
  id: string;
  claim: string;
  state: State;
  /** A rule that the code breaks. Its state is stale, but it stays in force. */
  violated: boolean;
  edited: boolean;
  sealed: boolean;
  reason_code: string | null;
  reason: string | null;
  suggestion: string | null;
  anchors: Anchor[];
  /** The nearest first. */
  changes: { path: string; symbol: string | null }[];
  /** Of the memory's own file. */
  uri: string;
  root: string;
  /** The commands that the server would accept for this memory now. */
  actions: Command[];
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
  force?: boolean;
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
  open: "killick.open",
  graph: "killick.graph",
} as const;

export const MemoriesRequest = new RequestType<{ query?: string }, { memories: Memory[] }, void>(
  "killick/memories",
);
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
