const ZERO_WIDTH_SPACE = "\u200b";

/**
 * Untrusted text, fit for a label or a message. VS Code draws `$(name)` as an icon and
 * `[text](command:…)` as a link even in strings that are otherwise plain.
 */
export function inert(text: string): string {
  return oneLine(text).replace(/(?<=[$\]])\(/g, `${ZERO_WIDTH_SPACE}(`);
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Control}\p{Bidi_Control}]+/gu, " ").trim();
}

export function messageOf(error: unknown): string {
  return inert(error instanceof Error ? error.message : String(error));
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function countOfMemories(count: number): string {
  return `${count} ${count === 1 ? "memory" : "memories"}`;
}
