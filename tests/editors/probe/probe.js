const { commands, ConfigurationTarget, lm, window, workspace } = require("vscode");
const { setTimeout: pause } = require("node:timers/promises");

async function killickTools() {
  for (;;) {
    const names = lm.tools.map((tool) => tool.name).filter((name) => name.includes("killick"));
    if (names.some((name) => name.endsWith("_recall"))) return names;
    await pause(50);
  }
}

async function recall() {
  const names = await killickTools();
  const tool = names.find((name) => name.endsWith("_recall"));
  const result = await lm.invokeTool(tool, { input: { query: "total" } });
  const answer = result.content.map((part) => part.value).join("");
  void window.showInformationMessage(`Probe: ${JSON.stringify({ names, answer })}`);
}

async function configure() {
  const settings = await window.showInputBox({ title: "Settings, as JSON", ignoreFocusOut: true });
  for (const [name, value] of Object.entries(JSON.parse(settings))) {
    await workspace.getConfiguration().update(name, value, ConfigurationTarget.Global);
  }
}

exports.activate = () => {
  commands.registerCommand("probe.recall", recall);
  commands.registerCommand("probe.configure", configure);
};
