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
  edited: boolean;
  sealed: boolean;
  reason_code: string | null;
  reason: string | null;
  suggestion: string | null;
  anchors: Anchor[];
  /** Of the memory's own file. */
  uri: string;
  root: string;
  /** The commands that the server would accept for this memory now. */
  actions: Command[];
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
}

export const ServerCommand = {
  remember: "killick.remember",
  supersede: "killick.supersede",
  reseal: "killick.reseal",
  retract: "killick.retract",
  restore: "killick.restore",
  open: "killick.open",
  graph: "killick.graph",
} as const;

export const MemoriesRequest = new RequestType<{ query?: string }, { memories: Memory[] }, void>(
  "killick/memories",
);
export const EndpointRequest = new RequestType<
  { uri: string },
  { url: string; token: string },
  void
>("killick/endpoint");
export const DidChangeMemories = new NotificationType("killick/didChangeMemories");

export function argumentsOf(action: Command): Arguments {
  return (action.arguments?.[0] ?? {}) as Arguments;
}
