/** How many memories there are, and how many need a look. */

import { Disposable, StatusBarAlignment, window } from "vscode";
import { type Catalog } from "../catalog";
import { type Server } from "../server/server";
import { countOfMemories } from "../text";
import { needingALook } from "./conditions";

export function registerStatusBar(server: Server, catalog: Catalog): Disposable {
  const item = window.createStatusBarItem("memories", StatusBarAlignment.Left);
  item.name = "killick";

  function draw(): void {
    const { memories, conditions } = catalog;
    if (server.status === "unavailable") {
      item.text = "$(circle-slash) killick";
      item.tooltip = "Memories are not being checked. Click to start the server.";
      item.command = "killick.restartServer";
      item.show();
    } else if (conditions.length > 0) {
      const counts = needingALook(catalog).map(({ text }) => text);
      item.text = `$(bookmark) ${[countOfMemories(memories.length), ...counts].join(", ")}`;
      item.tooltip = conditions.map(({ text }) => text).join(", ");
      item.command = "killick.memories.focus";
      item.show();
    } else {
      item.hide();
    }
  }

  return Disposable.from(item, catalog.onDidChange(draw));
}
