import { window } from "vscode";
import { inert, messageOf, oneLine } from "../text";

interface Question {
  title: string;
  prompt: string;
  value?: string;
}

/** Ask for a claim and save it. A refusal shows in the box, which keeps what was typed. */
export function askForClaim(
  { title, prompt, value = "" }: Question,
  save: (claim: string) => Promise<unknown>,
): Promise<void> {
  const box = window.createInputBox();
  box.title = inert(title);
  box.prompt = inert(prompt);
  box.placeholder = "One fact that must stay true";
  box.value = oneLine(value);
  box.valueSelection = [box.value.length, box.value.length];
  // People look at the code while they word a claim.
  box.ignoreFocusOut = true;

  box.onDidChangeValue(() => (box.validationMessage = undefined));
  box.onDidAccept(async () => {
    if (box.busy || !box.value.trim()) return;
    box.busy = true;
    try {
      await save(box.value.trim());
      box.hide();
    } catch (refusal) {
      box.validationMessage = messageOf(refusal);
      box.busy = false;
    }
  });
  return new Promise((resolve) => {
    box.onDidHide(() => {
      box.dispose();
      resolve();
    });
    box.show();
  });
}
