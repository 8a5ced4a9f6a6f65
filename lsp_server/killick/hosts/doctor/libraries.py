"""Whether the libraries load. This runs before the rest of killick, which needs them, is read."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from killick.hosts.doctor.findings import Finding, fault

REQUIRED = {
    "bracex": "bracex",
    "filelock": "filelock",
    "google-re2": "re2",
    "httpx2": "httpx2",
    "jsonschema": "jsonschema",
    "lsprotocol": "lsprotocol.types",
    "markdown-it-py": "markdown_it",
    "mcp": "mcp",
    "pathspec": "pathspec",
    "platformdirs": "platformdirs",
    "pygls": "pygls.lsp.server",
    "PyYAML": "yaml",
    "rich": "rich.console",
    "shtab": "shtab",
    "starlette": "starlette.applications",
    "tomlkit": "tomlkit",
    "tree-sitter": "tree_sitter",
    "uvicorn": "uvicorn",
    "watchfiles": "watchfiles",
}
"""Each package, with the module to try. The grammars have a check of their own."""
SEMANTIC = {"numpy": "numpy", "onnxruntime": "onnxruntime", "tokenizers": "tokenizers"}


def check(modules: Mapping[str, str]) -> Iterator[Finding]:
    for package, module in modules.items():
        try:
            import_module(module)
        except Exception as error:  # A build for another system can raise anything.
            cause = " ".join(str(error).split()) or type(error).__name__
            mend = f"reinstall killick with its libraries, or {package} alone"
            yield fault("libraries", f"{package} does not load ({cause})", mend)
