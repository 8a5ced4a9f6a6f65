"""One module per command, with `run` and perhaps `add_arguments`. Each is imported when used."""

from typing import NamedTuple


class Command(NamedTuple):
    group: str
    summary: str
    reports: bool = True
    """Whether it takes `--json`."""


COMMANDS = {
    "init": Command("everyday", "make a memory store"),
    "setup": Command("everyday", "connect a coding agent to this project"),
    "remember": Command("everyday", "save a claim with its evidence"),
    "recall": Command("everyday", "find the memories that bear on a question"),
    "verify": Command("everyday", "check memories against the code"),
    "review": Command("everyday", "walk through what needs a look, one key each"),
    "list": Command("everyday", "list memories, by path, state, kind, tag or author"),
    "get": Command("everyday", "show one memory in full"),
    "edit": Command("everyday", "change a memory in your editor"),
    "onboard": Command("first steps", "propose a few verified memories to start with"),
    "import": Command("first steps", "turn existing notes into memories"),
    "lint": Command("upkeep", "check the paths and symbols that instruction files name"),
    "retract": Command("upkeep", "withdraw a memory"),
    "restore": Command("upkeep", "bring a memory back, in place of any successor"),
    "lethe": Command("upkeep", "archive superseded and long-stale memories"),
    "promote": Command("upkeep", "make one of your own map memories the project's"),
    "stats": Command("upkeep", "count memories by state"),
    "doctor": Command("upkeep", "find faults and fragile anchors, and say how to mend them"),
    "outcome": Command("standing", "report whether a recall's memories held"),
    "confirm": Command("standing", "vouch for an inference"),
    "lock": Command("standing", "have a memory reach agents in every conversation"),
    "unlock": Command("standing", "undo a lock"),
    "mute": Command("standing", "keep a memory out of one conversation"),
    "consolidate": Command("standing", "list what memory needs, or apply a batch of revisions"),
    "capture": Command("standing", "collect your corrections and decisions in an inbox"),
    "purge": Command("standing", "remove a memory or a text for good"),
    "checkpoint": Command("teams", "note where a task stands, for whoever takes it up"),
    "brief": Command("teams", "show the locked rules, open checkpoints and open issues"),
    "history": Command("teams", "list the versions of a memory or a keyed fact"),
    "why": Command("teams", "show what a memory rests on, carries and contradicts"),
    "graph": Command("teams", "draw the memories over the code and its subjects", False),
    "keys": Command("teams", "create, list and revoke keys to the shared endpoint"),
    "map": Command("editors and agents", "list the files and declarations that a topic is about"),
    "hook": Command("editors and agents", "answer one event of an agent's host", False),
    "log": Command("editors and agents", "show what agents were given, and what was written"),
    "lsp": Command("editors and agents", "run the language server, which serves MCP too", False),
    "serve": Command("editors and agents", "serve MCP on stdio, or to a team over HTTP", False),
    "completion": Command("other", "print a script that completes killick in your shell", False),
    "version": Command("other", "print the version"),
}
