/** How many memories there are, and how many need a look. */

import { Disposable, StatusBarAlignment, window } from "vscode";
import { type Catalog } from "../catalog";
import { type Server } from "../server/server";
import { countOfMemories } from "../text";
import { byCondition, countsOf } from "./conditions";

export function registerStatusBar(server: Server, catalog: Catalog): Disposable {
  const item = window.createStatusBarItem("memories", StatusBarAlignment.Left);
  item.name = "killick";

  function draw(): void {
    const { memories } = catalog;
    if (server.status === "unavailable") {
      item.text = "$(circle-slash) killick";
      item.tooltip = "Memories are not being checked. Click to start the server.";
      item.command = "killick.restartServer";
      item.show();
    } else if (memories.length > 0) {
      const counts = countsOf(memories).map(({ label }) => label);
      item.text = `$(bookmark) ${[countOfMemories(memories.length), ...counts].join(", ")}`;
      item.tooltip = byCondition(memories)
        .map(([condition, group]) => `${group.length} ${condition.name.toLowerCase()}`)
        .join(", ");
      item.command = "killick.memories.focus";
      item.show();
    } else {
      item.hide();
    }
  }

  return Disposable.from(item, catalog.onDidChange(draw));
}
