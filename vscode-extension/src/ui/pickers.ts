/** Quick picks of memories, and of what to do with one. */

import { ThemeIcon, Uri, window, type QuickPickItem } from "vscode";
import { type Command } from "vscode-languageclient";
import { type Memory } from "../protocol";
import { inert, messageOf } from "../text";
import { conditionOf, urgentFirst } from "./conditions";
import { mainAnchor } from "./places";

interface MemoryItem extends QuickPickItem {
  memory: Memory;
}

export async function pickMemory(
  memories: readonly Memory[],
  placeHolder: string,
): Promise<Memory | undefined> {
  const options = { placeHolder, matchOnDetail: true };
  return (await window.showQuickPick(memories.map(itemOf), options))?.memory;
}

export async function pickAction(memory: Memory): Promise<Command | undefined> {
  const open = {
    title: "Open its file",
    command: "vscode.open",
    arguments: [Uri.parse(memory.uri)],
  };
  const items = [open, ...memory.actions].map((action) => ({ label: inert(action.title), action }));
  return (await window.showQuickPick(items, { placeHolder: inert(memory.claim) }))?.action;
}

/** The server ranks, as it does for agents, so a memory need not hold the very letters typed. */
export function searchMemories(
  recall: (query: string) => Promise<Memory[]>,
  all: readonly Memory[],
): Promise<Memory | undefined> {
  const pick = window.createQuickPick<MemoryItem>();
  const everything = urgentFirst(all).map(itemOf);
  pick.placeholder = "Search memories by claim, symbol, file or tag";
  pick.items = everything;

  pick.onDidChangeValue(async (query) => {
    pick.busy = true;
    const recalled = await recall(query).catch((error: unknown) => {
      pick.title = messageOf(error);
      return [];
    });
    if (query !== pick.value) return;
    // The rest stay for VS Code to filter, which finds a word that is still being typed.
    const found = new Set(recalled.map((memory) => memory.uri));
    pick.items = [
      ...recalled.map((memory) => ({ ...itemOf(memory), alwaysShow: true })),
      ...everything.filter((item) => !found.has(item.memory.uri)),
    ];
    pick.busy = false;
  });
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(pick.selectedItems[0]?.memory);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

function itemOf(memory: Memory): MemoryItem {
  const [condition, anchor] = [conditionOf(memory), mainAnchor(memory)];
  const details = [condition.name, anchor?.path, anchor?.symbol, memory.reason];
  return {
    memory,
    label: inert(memory.claim),
    iconPath: new ThemeIcon(condition.icon.id),
    detail: inert(details.filter(Boolean).join(" · ")),
  };
}
