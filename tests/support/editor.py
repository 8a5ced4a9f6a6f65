"""An LSP client that drives a real server process with a real editor's capabilities."""

import itertools
import json
import tempfile
import threading
from concurrent.futures import Future

from tests.support.processes import start
from tests.support.repo import FIXTURES

CLIENTS = ("vscode", "neovim", "helix", "emacs")
PATIENCE_SECONDS = 60
ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class RefusedError(Exception):
    pass


class Editor:
    patience = PATIENCE_SECONDS

    def __init__(self, root, client="vscode", command=None, **initialize):
        self.root, self.texts = root, {}
        self.received = []
        self._news = threading.Condition()
        self._sending = threading.Lock()
        self._answers, self._ids = {}, itertools.count(1)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = start(["lsp", "--stdio"], root, command, stderr=self._log)
        self._reader = threading.Thread(target=self._listen, daemon=True)
        self._reader.start()
        params = json.loads((FIXTURES / "clients" / f"{client}.json").read_text("utf-8"))
        folders = [{"uri": root.as_uri(), "name": root.name}]
        params |= {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders}
        self.capabilities = self.request("initialize", params | initialize)["capabilities"]
        self.notify("initialized", {})

    # The wire

    def send(self, body):
        with self._sending:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def ask(self, method, params=None):
        answer = self._answers[number := next(self._ids)] = Future()
        self._send({"id": number, "method": method, "params": params})
        return number, answer

    def request(self, method, params=None):
        answer = self.ask(method, params)[1].result(self.patience)
        if "error" in answer:
            raise RefusedError(answer["error"]["message"])
        return answer["result"]

    def sent(self, method):
        """The parameters of all that the server has sent by one method."""
        return [each.get("params") for each in self.received if each["method"] == method]

    def wait(self, condition):
        with self._news:
            result = self._news.wait_for(condition, self.patience)
        assert result, f"gave up waiting; last messages: {self.received[-3:]}\n{self.log}"
        return result

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def quit(self):
        if self.process.poll() is None:
            self.request("shutdown")
            self.notify("exit", None)
        code = self.process.wait(self.patience)
        self._reader.join()
        self.process.stdout.close()
        return code

    # Documents

    def uri(self, path):
        return path if ":" in path else (self.root / path).as_uri()

    def open(self, path, text=None):
        self.texts[path] = (self.root / path).read_bytes().decode() if text is None else text
        item = {"uri": self.uri(path), "languageId": "", "version": 1, "text": self.texts[path]}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def replace(self, path, old, new):
        start = self.texts[path].index(old)
        self.splice(path, start, start + len(old), new)

    def splice(self, path, start, end, new):
        text = self.texts[path]
        span = {"start": self._position(text, start), "end": self._position(text, end)}
        self.texts[path] = text[:start] + new + text[end:]
        document = {"uri": self.uri(path), "version": next(self._ids)}
        changes = [{"range": span, "text": new}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def save(self, path):
        (self.root / path).write_bytes(self.texts[path].encode())
        self.notify("textDocument/didSave", self.document(path))

    def close(self, path):
        self.notify("textDocument/didClose", self.document(path))
        del self.texts[path]

    def document(self, path):
        return {"textDocument": {"uri": self.uri(path)}}

    def range_of(self, path, needle):
        text = self.texts.get(path) or (self.root / path).read_bytes().decode()
        start = text.index(needle)
        return {
            "start": self._position(text, start),
            "end": self._position(text, start + len(needle)),
        }

    # Features

    def diagnostics(self, path):
        published = self.sent("textDocument/publishDiagnostics")
        return next((p["diagnostics"] for p in published[::-1] if p["uri"] == self.uri(path)), [])

    def expect(self, path, *codes):
        """Wait until a file's diagnostics have just these codes."""
        self.wait(lambda: [each.get("code") for each in self.diagnostics(path)] == list(codes))
        return self.diagnostics(path)

    def at(self, method, path, needle, side="start"):
        position = self.range_of(path, needle)[side]
        return self.request(method, self.document(path) | {"position": position})

    def hover(self, path, needle):
        result = self.at("textDocument/hover", path, needle)
        return result and result["contents"]["value"]

    def actions(self, path, needle, **context):
        start = self.range_of(path, needle)["start"]
        context = {"diagnostics": self.diagnostics(path), **context}
        params = {"range": {"start": start, "end": start}, "context": context}
        return self.request("textDocument/codeAction", self.document(path) | params)

    def titles(self, path, needle, **context):
        return [action["title"] for action in self.actions(path, needle, **context)]

    def choose(self, path, needle, title):
        """Run the first code action whose title starts this way."""
        actions = self.actions(path, needle)
        fitting = [each["command"] for each in actions if each["title"].startswith(title)]
        assert fitting, f"no {title!r} among {[each['title'] for each in actions]}"
        return self.command(fitting[0]["command"], *fitting[0]["arguments"])

    def command(self, name, *arguments):
        return self.request("workspace/executeCommand", {"command": name, "arguments": arguments})

    def memories(self, **params):
        return self.request("killick/memories", params)["memories"]

    def _position(self, text, offset):
        codec, unit = _CODECS[self.capabilities["positionEncoding"]]
        *above, line = text[:offset].split("\n")
        return {"line": len(above), "character": len(line.encode(codec)) // unit}

    def _send(self, message):
        self.send(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def _listen(self):
        stream = self.process.stdout
        while header := stream.readline():
            assert header.startswith(b"Content-Length: "), f"not protocol: {header!r}"
            while stream.readline().strip():
                pass
            self._receive(json.loads(stream.read(int(header.split()[1]))))

    def _receive(self, message):
        if "method" not in message and message["id"] is None:
            return  # The refusal of something that was no request.
        if "method" not in message:
            self._answers.pop(message["id"]).set_result(message)
            return
        if message["method"] == "workspace/applyEdit":
            for uri, (edit,) in message["params"]["edit"]["changes"].items():
                path = next(path for path in self.texts if self.uri(path) == uri)
                self.splice(path, 0, len(self.texts[path]), edit["newText"])
        results = {
            "workspace/applyEdit": {"applied": True},
            "window/showDocument": {"success": True},
            "workspace/configuration": [None],
        }
        if "id" in message:
            self._send({"id": message["id"], "result": results.get(message["method"])})
        with self._news:
            self.received.append(message)
            self._news.notify_all()
