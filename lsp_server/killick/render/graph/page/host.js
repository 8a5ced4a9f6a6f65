/** VS Code, when the page is shown in it. */

export const editor = globalThis.acquireVsCodeApi?.();

export function openInEditor(path, line) {
  editor.postMessage({ path, line });
}
