/** The box that asks for a claim. A refusal shows in it, and it keeps what was typed. */

import { commands, Disposable, ThemeIcon, window, type InputBox } from "vscode";
import { type Evidence } from "../evidence";
import { inert, messageOf, oneLine } from "../text";

export interface Question {
  evidence: Evidence;
  /** Asked again whenever the evidence changes. */
  words: () => { title: string; prompt: string };
  value?: string;
  save: (claim: string) => Promise<unknown>;
}

interface Open {
  box: InputBox;
  /** Missing until the server has answered. */
  question?: Question;
  /** Hidden while a list is shown, and not yet done with. */
  isAside: boolean;
}

const NARROW = { iconPath: new ThemeIcon("fold"), tooltip: "Narrow (Alt+Down)" };
const WIDEN = { iconPath: new ThemeIcon("unfold"), tooltip: "Widen (Alt+Up)" };
const CHOOSE = { iconPath: new ThemeIcon("add"), tooltip: "Add or Choose Code… (Ctrl+Space)" };

export class ClaimBox implements Disposable {
  private open: Open | undefined;
  private readonly keys = Disposable.from(
    commands.registerCommand("killick.narrowEvidence", () => this.resize(-1)),
    commands.registerCommand("killick.widenEvidence", () => this.resize(1)),
    commands.registerCommand("killick.chooseEvidence", () => this.choose()),
  );

  /** The box opens at once, or what is typed while the server is busy would go into the code. */
  async ask(asking: Promise<Question>): Promise<void> {
    const box = window.createInputBox();
    const open: Open = { box, isAside: false };
    this.open = open;
    box.placeholder = "One fact that must stay true. Name the values and calls that matter.";
    box.busy = true;
    // People look at the code while they word a claim.
    box.ignoreFocusOut = true;

    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidTriggerButton((button) =>
      button === CHOOSE ? this.choose() : this.resize(button === WIDEN ? 1 : -1),
    );
    box.onDidAccept(async () => {
      if (!open.question || box.busy || !box.value.trim()) return;
      box.busy = true;
      try {
        await open.question.save(box.value.trim());
        box.hide();
      } catch (refusal) {
        box.validationMessage = messageOf(refusal);
        box.busy = false;
      }
    });
    const closed = new Promise<void>((resolve) => {
      box.onDidHide(() => {
        if (open === this.open) claimKeys(false);
        if (open.isAside) return;
        if (open === this.open) this.open = undefined;
        box.dispose();
        resolve();
      });
    });
    this.show();

    open.question = await asking.catch((refusal: unknown) => {
      box.hide();
      throw refusal;
    });
    box.busy = false;
    if (!box.value && open.question.value) {
      box.value = oneLine(open.question.value);
      box.valueSelection = [box.value.length, box.value.length];
    }
    this.draw();
    return closed;
  }

  dispose(): void {
    this.keys.dispose();
  }

  private show(): void {
    if (!this.open) return;
    const { box } = this.open;
    this.draw();
    box.valueSelection = [box.value.length, box.value.length];
    box.show();
    claimKeys(true);
  }

  private draw(): void {
    if (!this.open?.question) return;
    const { box, question } = this.open;
    const { title, prompt } = question.words();
    box.title = inert(title);
    box.prompt = inert(prompt);
    box.validationMessage = undefined;
    box.buttons = [
      ...(question.evidence.neighbour(-1) ? [NARROW] : []),
      ...(question.evidence.neighbour(1) ? [WIDEN] : []),
      CHOOSE,
    ];
  }

  private resize(step: 1 | -1): void {
    this.open?.question?.evidence.resize(step);
    this.draw();
  }

  /** VS Code shows one box or list at a time, so this one steps aside. */
  private async choose(): Promise<void> {
    const { open } = this;
    if (!open?.question || open.isAside) return;
    open.isAside = true;
    await open.question.evidence.choose();
    open.isAside = false;
    if (open === this.open) this.show();
  }
}

function claimKeys(areOn: boolean): void {
  void commands.executeCommand("setContext", "killick.isAskingForClaim", areOn);
}
