"""Real VS Code, served to a browser by code-server."""

import json
import os
import re
import signal
import subprocess
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.editors.needs import eventually, program

_FLAGS = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-getting-started-override",
    "--disable-proxy",
]
_SETTINGS = {
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "git.enabled": False,
    # Built-in extensions go to the network whatever the flags say.
    "json.schemaDownload.enable": False,
    "npm.fetchOnlinePackageInfo": False,
    "telemetry.telemetryLevel": "off",
    "typescript.disableAutomaticTypeAcquisition": True,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.quickOpen.closeOnFocusLost": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
}


class CodeServer:
    def __init__(self, folder, extensions, environment):
        self.data = folder / "data"
        self._log = folder / "code-server.log"
        # Without VSCODE_CLI, extensions would get a login shell's PATH in place of this one.
        self._environment = {**environment, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
        self._command = [
            program("code-server"),
            f"--config={folder / 'config.yaml'}",
            f"--user-data-dir={self.data}",
            f"--extensions-dir={extensions}",
        ]

    def install(self, *packages):
        flags = [f"--install-extension={each}" for each in packages]
        subprocess.run([*self._command, *flags], env=self._environment, check=True)

    def configure(self, settings):
        """Before it starts. A remote window takes a path only from the machine's settings."""
        for scope, values in {"User": _SETTINGS, "Machine": settings}.items():
            (self.data / scope).mkdir(parents=True)
            (self.data / scope / "settings.json").write_text(json.dumps(values))

    @contextmanager
    def serving(self, cwd, is_trusted):
        """Its address. Afterwards everything that it started is gone too."""
        trust = ["--disable-workspace-trust"] * is_trusted
        with self._log.open("w") as log:
            process = subprocess.Popen(
                [*self._command, *_FLAGS, *trust],
                cwd=cwd,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            yield eventually(lambda: self._address(process))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def logged(self):
        """What the extension wrote to its output channel."""
        logs = sorted(self.data.glob("logs/**/killick.log"))
        return "".join(each.read_text("utf-8") for each in logs)

    def _address(self, process):
        log = self._log.read_text("utf-8")
        assert process.poll() is None, log
        found = re.search(r"HTTP server listening on (http://127\.0\.0\.1:\d+)/", log)
        return found and found[1]


def pack_probe(package):
    with zipfile.ZipFile(package, "w") as archive:
        for file in (Path(__file__).parent / "probe").iterdir():
            archive.write(file, f"extension/{file.name}")
    return package
