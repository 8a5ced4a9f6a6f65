/** Where a memory is, in the editor's terms. */

import * as path from "node:path";
import { Range, Uri, workspace, type Command, type TextEditor } from "vscode";
import { type Location } from "vscode-languageclient";
import { type Anchor, type Arguments, type Memory } from "../protocol";

/** The anchor that best stands for a memory: a broken one, else one that its author chose. */
export function mainAnchor(memory: Memory): Anchor | undefined {
  const anchors = memory.anchors.filter((anchor) => anchor.path !== null);
  return (
    anchors.find((anchor) => anchor.state === "stale") ??
    anchors.find((anchor) => !anchor.implied) ??
    anchors[0]
  );
}

export function mainFileOf(memory: Memory): Uri | undefined {
  const file = mainAnchor(memory)?.path;
  return file ? Uri.joinPath(Uri.parse(memory.root), file) : undefined;
}

/** As the workspace names it. A file beside the workspace gets the shortest way there. */
export function shownPath(file: Uri): string {
  if (workspace.getWorkspaceFolder(file)) return workspace.asRelativePath(file);
  const folders = workspace.workspaceFolders ?? [];
  const ways = folders.map(({ name, uri }) => {
    const way = path.posix.relative(uri.path, file.path);
    return folders.length > 1 ? `${name}/${way}` : way;
  });
  return [...ways, file.fsPath].reduce((a, b) => (b.length < a.length ? b : a));
}

export function isIn(location: Location, file: Uri): boolean {
  return Uri.parse(location.uri).toString() === file.toString();
}

/** The selection, as the server's commands take it. */
export function placeOf({ document, selection: { start, end } }: TextEditor): Arguments {
  const range = {
    start: { line: start.line, character: start.character },
    end: { line: end.line, character: end.character },
  };
  return { uri: document.uri.toString(), range };
}

/** Goes to the evidence, or to the memory's own file when none is left. */
export function revealCommand(memory: Memory): Required<Omit<Command, "tooltip">> {
  const location = mainAnchor(memory)?.location;
  const { line, character } = location?.range.start ?? { line: 0, character: 0 };
  const selection = new Range(line, character, line, character);
  return {
    title: "Go to Evidence",
    command: "vscode.open",
    arguments: [Uri.parse(location?.uri ?? memory.uri), { selection }],
  };
}

export function inReadingOrder(a: Memory, b: Memory): number {
  const lineOf = (memory: Memory) => mainAnchor(memory)?.location?.range.start.line ?? 0;
  return lineOf(a) - lineOf(b) || a.claim.localeCompare(b.claim);
}
