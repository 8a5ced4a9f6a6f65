"""The files in which version managers pin a toolchain."""

import re
from collections.abc import Iterator

from killick.onboarding.folder import Folder, inside
from killick.onboarding.proposals import Proposal, Topic

_FILES = {
    ".nvmrc": "Node.js",
    ".node-version": "Node.js",
    ".python-version": "Python",
    ".ruby-version": "Ruby",
    ".java-version": "Java",
    "rust-toolchain": "Rust",
}
_MOST_TOOLS = 3


def propose(folder: Folder) -> Iterator[Proposal]:
    for name, tool in _FILES.items():
        claim = f"{name} pins {tool} to `{{}}`"
        yield from folder.line(Topic.TOOLCHAIN, name, r"\A\s*([\w./*-]+)(?:\s|$)", claim)
    name = ".tool-versions"
    for tool in re.findall(r"^([\w-]+)[ \t]", folder.text(name), re.MULTILINE)[:_MOST_TOOLS]:
        claim = f"{name} pins {tool} to `{{}}`"
        yield from folder.line(Topic.TOOLCHAIN, name, rf"^{tool}\s+(\S+)(?:\s|$)", claim)
    for name in folder.files("mise.toml", ".mise.toml"):
        tools = [each for each in folder.keys(name, "tools") if each.isalpha()]
        for tool in tools[:_MOST_TOOLS]:
            claim = f"mise installs {tool} `{{}}`"
            yield from folder.setting(Topic.TOOLCHAIN, name, inside("tools", tool), claim)
