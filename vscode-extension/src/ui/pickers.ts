/** Quick picks of memories, and of what to do with one. */

import { ThemeIcon, Uri, window, type QuickPickItem } from "vscode";
import { type Command } from "vscode-languageclient";
import { type Catalog } from "../catalog";
import { ServerCommand, type Found, type Memory } from "../protocol";
import { capitalized, inert, messageOf } from "../text";
import { lookOf } from "./conditions";
import { mainAnchor, mainFileOf, revealCommand, shownPath } from "./places";

const MOST_FOUND_SHOWN = 200;

export async function pickMemory(
  memories: readonly Memory[],
  placeHolder: string,
): Promise<Memory | undefined> {
  const items = memories.map((memory) => ({ ...itemOf(memory), memory }));
  return (await window.showQuickPick(items, { placeHolder, matchOnDetail: true }))?.memory;
}

export async function pickAction(memory: Memory): Promise<Command | undefined> {
  return pickAmong(memory, memory.actions);
}

/**
 * What to do for the memory that is chosen. The server finds and ranks. VS Code's own filter is
 * kept out of it, since it takes any row that has the typed letters in that order.
 */
export function searchMemories(
  find: (query: string) => Promise<Found[]>,
  catalog: Catalog,
): Promise<Command | undefined> {
  const pick = window.createQuickPick<QuickPickItem & { uri: string }>();
  const active = new Map(catalog.memories.map((memory) => [memory.uri, memory]));
  const retracted = new Map(catalog.retracted.map((memory) => [memory.uri, memory]));

  function list(found: readonly Found[]): void {
    pick.title =
      found.length > MOST_FOUND_SHOWN ? `The first ${MOST_FOUND_SHOWN} of ${found.length}` : "";
    pick.items = found.slice(0, MOST_FOUND_SHOWN).map(({ uri, claim }) => {
      const memory = active.get(uri);
      const item = memory ? itemOf(memory) : itemFor(claim, "retracted", ["Retracted"]);
      return { ...item, uri, alwaysShow: true };
    });
  }

  /** One request at a time, and then one more for all that was typed meanwhile. */
  async function follow(): Promise<void> {
    pick.busy = true;
    try {
      for (let asked; asked !== pick.value;) {
        asked = pick.value;
        const found = asked.trim() ? await find(asked) : catalog.memories;
        list(found.filter(({ uri }) => active.has(uri) || retracted.has(uri)));
      }
    } catch (error) {
      pick.title = messageOf(error);
    }
    pick.busy = false;
  }

  async function commandFor(uri: string): Promise<Command | undefined> {
    const [memory, gone] = [active.get(uri), retracted.get(uri)];
    if (!gone) return memory && revealCommand(memory);
    const target = { id: gone.id, root: gone.root };
    return pickAmong(gone, [
      { title: "Restore", command: ServerCommand.restore, arguments: [target] },
    ]);
  }

  pick.placeholder = "Search memories by claim, symbol, file or tag";
  list(catalog.memories);
  let following = Promise.resolve();
  pick.onDidChangeValue(() => (following = pick.busy ? following : follow()));
  return new Promise<string | undefined>((resolve) => {
    pick.onDidAccept(async () => {
      // Enter can come before the answer to the last key does.
      const chosen = pick.busy ? await following.then(() => pick.items[0]) : pick.selectedItems[0];
      if (!chosen) return;
      resolve(chosen.uri);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  }).then((uri) => (uri ? commandFor(uri) : undefined));
}

async function pickAmong(memory: Found, actions: Command[]): Promise<Command | undefined> {
  const open = {
    title: "Open its file",
    command: "vscode.open",
    arguments: [Uri.parse(memory.uri)],
  };
  const items = [open, ...actions].map((action) => ({ label: inert(action.title), action }));
  return (await window.showQuickPick(items, { placeHolder: inert(memory.claim) }))?.action;
}

function itemOf(memory: Memory): QuickPickItem {
  const file = mainFileOf(memory);
  const label = capitalized(memory.label ?? memory.condition);
  const details = [label, file && shownPath(file), mainAnchor(memory)?.symbol];
  return itemFor(memory.claim, memory.condition, [...details, memory.reason]);
}

function itemFor(claim: string, condition: string, details: unknown[]): QuickPickItem {
  return {
    label: inert(claim),
    iconPath: new ThemeIcon(lookOf(condition).icon.id),
    detail: inert(details.filter(Boolean).join(" · ")),
  };
}
