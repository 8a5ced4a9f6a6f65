"""One module per command, with `run` and perhaps `add_arguments`. Each is imported when used."""

from typing import NamedTuple


class Command(NamedTuple):
    group: str
    summary: str
    reports: bool = True
    """Whether it takes `--json`."""


COMMANDS = {
    "remember": Command("everyday", "save a claim with its evidence"),
    "recall": Command("everyday", "find the memories that bear on a question"),
    "verify": Command("everyday", "check memories against the code"),
    "get": Command("everyday", "show one memory in full"),
    "init": Command("everyday", "make a memory store"),
    "retract": Command("upkeep", "withdraw a memory"),
    "restore": Command("upkeep", "undo a retraction or a supersession"),
    "stats": Command("upkeep", "count memories by state"),
    "doctor": Command("upkeep", "find faults and fragile anchors, and say how to mend them"),
    "lsp": Command("editors and agents", "run the language server, which serves MCP too", False),
    "serve": Command("editors and agents", "serve MCP on standard input and output", False),
    "version": Command("other", "print the version"),
}
