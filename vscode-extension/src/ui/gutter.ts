/** An anchor in the gutter where evidence starts, coloured by the worst news on that line. */

import { DecorationRangeBehavior, Disposable, Range, Uri, window, workspace } from "vscode";
import { type Catalog } from "../catalog";
import { type Memory } from "../protocol";
import { lookOf, type Look } from "./conditions";
import { isIn } from "./places";

const SETTING = "killick.gutterMarks";
const TONES = ["stale", "changed", "calm"] as const;

export function registerGutter(catalog: Catalog, extension: Uri): Disposable {
  const marks = TONES.map((tone) => ({
    tone,
    type: window.createTextEditorDecorationType({
      gutterIconPath: Uri.joinPath(extension, "media", `gutter-${tone}.svg`),
      gutterIconSize: "contain",
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
    }),
  }));

  function draw(): void {
    const memories = workspace.getConfiguration().get(SETTING) ? catalog.memories : [];
    for (const editor of window.visibleTextEditors) {
      const lines = [...tonesByLine(memories, editor.document.uri)];
      for (const { tone, type } of marks) {
        const own = lines.filter(([, each]) => each === tone);
        editor.setDecorations(
          type,
          own.map(([line]) => new Range(line, 0, line, 0)),
        );
      }
    }
  }

  return Disposable.from(
    ...marks.map(({ type }) => type),
    catalog.onDidChange(draw),
    window.onDidChangeVisibleTextEditors(draw),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SETTING)) draw();
    }),
  );
}

/** The first memory on a line decides, which is the most urgent. */
function tonesByLine(memories: readonly Memory[], file: Uri): Map<number, Look["tone"]> {
  const tones = new Map<number, Look["tone"]>();
  for (const memory of memories) {
    for (const { location, implied } of memory.anchors) {
      if (!location || implied || tones.has(location.range.start.line)) continue;
      if (isIn(location, file)) tones.set(location.range.start.line, lookOf(memory.condition).tone);
    }
  }
  return tones;
}
