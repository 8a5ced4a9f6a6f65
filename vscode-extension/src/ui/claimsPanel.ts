/** The claims that rest on the diff in front, in full: a row of a tree would cut them short. */

import { commands, window, type Disposable, type WebviewView } from "vscode";
import { offers, ServerCommand, type Diff, type Memory } from "../protocol";
import { oneLine } from "../text";

export interface Step {
  diff: Diff;
  memories: Memory[];
  /** Whether any of them has a further diff to be shown. */
  hasMore: boolean;
  position: number;
  count: number;
}

const VIEW = "killick.claims";
const BUTTONS = ["stillTrue", "reword", "retractShown", "skip"] as const;
const STYLE = `
  body { padding: 0 12px 12px; overflow-wrap: anywhere; }
  p { margin: 6px 0; }
  section { border-top: 1px solid var(--vscode-panel-border); }
  a { text-decoration: none; margin-right: 8px; white-space: nowrap; }
  small, kbd { color: var(--vscode-descriptionForeground); }
  kbd { font: inherit; font-size: smaller; }`;

export class ClaimsPanel implements Disposable {
  private view: WebviewView | undefined;
  private html = "";
  private readonly registration = window.registerWebviewViewProvider(VIEW, {
    resolveWebviewView: (view) => {
      this.view = view;
      view.onDidDispose(() => (this.view = undefined));
      view.webview.options = {
        enableCommandUris: BUTTONS.map((name) => `killick.${name}`),
        localResourceRoots: [],
      };
      view.webview.html = this.html;
    },
  });

  draw(step: Step | undefined): void {
    this.html = step ? pageOf(step) : "";
    if (this.view) this.view.webview.html = this.html;
  }

  async reveal(): Promise<void> {
    await commands.executeCommand("setContext", "killick.isReviewing", true);
    await commands.executeCommand(`${VIEW}.focus`, { preserveFocus: true });
  }

  hide(): void {
    this.draw(undefined);
    void commands.executeCommand("setContext", "killick.isReviewing", false);
  }

  dispose(): void {
    this.registration.dispose();
  }
}

/** Since it was shown, its code was put back, or it was resealed elsewhere. */
export function isSettled(memory: Memory): boolean {
  return memory.changes.length === 0 && memory.state !== "stale";
}

function pageOf({ diff, memories, hasMore, position, count }: Step): string {
  const sealable = memories.filter((memory) => offers(memory, ServerCommand.reseal)).length;
  const forAll = sealable > 1 ? `Still true: all ${sealable}` : "Still true";
  const reword = memories.every((memory) => memory.violated) ? "Change the rule" : "Reword";
  const keys = [
    sealable > 0 ? `${button("stillTrue", forAll)}<kbd>Alt+Enter</kbd>` : "",
    `${button("reword", reword)}<kbd>Shift+Alt+Enter</kbd>`,
    `${button("skip", memories.every(isSettled) ? "Next" : "Skip")}<kbd>F8</kbd>`,
  ];
  return `<!doctype html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>${STYLE}</style>
    <p>${count > 1 ? `<b>${position + 1} of ${count}</b> · ` : ""}${escaped(diff.changed.join(", "))}</p>
    ${diff.why_not ? note(`There is no earlier text to compare: ${diff.why_not}.`) : ""}
    ${hasMore ? note("More has changed. That is shown next, before the memory is resealed.") : ""}
    <p>${keys.filter(Boolean).join("<br>")}</p>
    ${memories.map((memory) => sectionOf(memory, memories.length === 1)).join("")}`;
}

function sectionOf(memory: Memory, isAlone: boolean): string {
  const claim = `<p>${escaped(memory.claim)}</p>`;
  if (isSettled(memory)) return `<section>${claim}${note("It is no longer in doubt.")}</section>`;
  const isSealable = offers(memory, ServerCommand.reseal);
  const buttons = [
    isSealable && !isAlone ? button("stillTrue", "Still true", memory.id) : "",
    isAlone ? "" : button("reword", "Reword", memory.id),
    button("retractShown", "Retract", memory.id),
  ];
  const obstacle = memory.violated ? "Mend the code, which breaks it" : "It cannot be resealed now";
  const why = isSealable ? "" : note(`${obstacle}: ${memory.reason ?? ""}`);
  return `<section>${claim}${why}<p>${buttons.join("")}</p></section>`;
}

function button(name: (typeof BUTTONS)[number], label: string, id?: string): string {
  const query = id ? `?${encodeURIComponent(JSON.stringify([id]))}` : "";
  return `<a href="command:killick.${name}${query}">${label}</a>`;
}

function note(text: string): string {
  return `<p><small>${escaped(text)}</small></p>`;
}

function escaped(text: string): string {
  return oneLine(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
