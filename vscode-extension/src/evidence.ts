/** What a claim in the making will rest on. It is fixed when asked for, whatever is typed later. */

import { QuickPickItemKind, TabInputText, window, type QuickPickItem, type Uri } from "vscode";
import { type Arguments, type Target, type Targets } from "./protocol";
import { type Server } from "./server/server";
import { inert } from "./text";
import { placeOf } from "./ui/places";

const MOST_FILES_OFFERED = 10;

export class Evidence {
  chosen: Target[];
  isChanged = false;

  private constructor(
    private readonly server: Server,
    private readonly found: Targets,
  ) {
    this.chosen = found.meant;
  }

  /** Of a place in a file, or of the memory that is to be replaced. */
  static async of(server: Server, args: Arguments): Promise<Evidence> {
    return new Evidence(server, await server.targets(args));
  }

  get root(): string {
    return this.found.root;
  }

  get anchors(): string[] {
    return this.chosen.map((each) => each.anchor);
  }

  get names(): string {
    return this.chosen.map((each) => each.name).join(" and ");
  }

  get checks(): string {
    const checks = new Set(this.chosen.map((each) => each.check));
    return [...checks].join(" ") || "Nothing checks the claim.";
  }

  /** The next wider or narrower of those around the place. What was added elsewhere stays. */
  neighbour(step: 1 | -1): { from: Target; to: Target } | undefined {
    const { around } = this.found;
    const index = around.findIndex((each) => this.anchors.includes(each.anchor));
    const [from, to] = [around[index], around[index + step]];
    // Each step up to the whole file checks more. The file's mere existence is only in the list.
    return from && to && !to.anchor.startsWith("exists:") ? { from, to } : undefined;
  }

  resize(step: 1 | -1): void {
    const { from, to } = this.neighbour(step) ?? {};
    if (to) this.take(this.chosen.map((each) => (each.anchor === from?.anchor ? to : each)));
  }

  /** From a list of what is around the place and the cursor, and what the open files declare. */
  async choose(): Promise<void> {
    const editor = window.activeTextEditor;
    const places = [...(editor ? [placeOf(editor)] : []), ...openFiles().map(topOf)];
    const asked = places.map((place) => this.server.targets({ ...place, root: this.root }));
    // A file of another project is refused.
    const answers = (await Promise.allSettled(asked)).map((each) =>
      each.status === "fulfilled" ? each.value : undefined,
    );
    const items = this.itemsOf({
      "": [...this.chosen, ...this.found.around],
      "at the cursor": (editor && answers[0]?.around) ?? [],
      "in open files": answers.flatMap((each) => each?.others ?? []),
    });
    const picked = await window.showQuickPick(items, {
      title: "What does the claim rest on?",
      placeHolder: "Open a file to have its declarations listed",
      canPickMany: true,
      ignoreFocusOut: true,
      matchOnDescription: true,
    });
    if (picked) this.take(picked.flatMap((each) => each.target ?? []));
  }

  private take(targets: Target[]): void {
    const before = JSON.stringify(this.anchors);
    this.chosen = [...new Map(targets.map((each) => [each.anchor, each])).values()];
    this.isChanged ||= JSON.stringify(this.anchors) !== before;
  }

  private itemsOf(sections: Record<string, Target[]>): (QuickPickItem & { target?: Target })[] {
    const [seen, chosen] = [new Set<string>(), new Set(this.anchors)];
    return Object.entries(sections).flatMap(([label, targets]) => [
      { label, kind: QuickPickItemKind.Separator },
      ...targets
        .filter(({ anchor }) => !seen.has(anchor) && seen.add(anchor))
        .map((target) => ({
          target,
          label: inert(target.name),
          description: inert(target.anchor.startsWith("symbol:") ? target.path : target.check),
          picked: chosen.has(target.anchor),
        })),
    ]);
  }
}

function openFiles(): Uri[] {
  const inputs = window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
  const files = inputs.flatMap((each) => (each instanceof TabInputText ? each.uri : []));
  return files.filter(({ scheme }) => scheme === "file").slice(-MOST_FILES_OFFERED);
}

function topOf(file: Uri): Arguments {
  const top = { line: 0, character: 0 };
  return { uri: file.toString(), range: { start: top, end: top } };
}
