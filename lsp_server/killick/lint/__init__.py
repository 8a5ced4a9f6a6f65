"""Checking what instruction files name. It needs no store, and reads through a `View`.

`instruction_files(view)` lists the files, `references_in(source)` reads one, and
`Resolver(view).resolve(reference)` finds what a reference means now. `Checker(view).check(path)`
adds git's history, to tell a dead reference from one that never meant a part of the project.

The folders import one way: `checks` → `history` → `context` → `extract`.
"""

from killick.lint.checker import Checker
from killick.lint.context.past import Past
from killick.lint.context.resolver import Resolver, Target
from killick.lint.extract.markdown import references_in, statement_at
from killick.lint.extract.references import Reference
from killick.lint.files import instruction_files, is_instruction_file
from killick.lint.findings import Finding

__all__ = [
    "Checker",
    "Finding",
    "Past",
    "Reference",
    "Resolver",
    "Target",
    "instruction_files",
    "is_instruction_file",
    "references_in",
    "statement_at",
]
