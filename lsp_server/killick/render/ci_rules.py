"""What each kind of annotation means, for the rule pages of a CI system."""

from typing import NamedTuple


class Rule(NamedTuple):
    meaning: str
    remedy: str


_SUPERSEDE = "Restore the code, or supersede or retract the memory with `killick review`."
_MEND_THE_CODE = "Mend the code. If the rule no longer holds, a person retracts or supersedes it."

RULES = {
    "symbol-missing": Rule("The declaration that a memory is about has gone.", _SUPERSEDE),
    "pin-lost": Rule("A value or name that a memory states is no longer in the code.", _SUPERSEDE),
    "pattern-missing": Rule("The text that a memory rests on has gone.", _SUPERSEDE),
    "path-missing": Rule("A file or folder that a memory rests on has gone.", _SUPERSEDE),
    "forbidden": Rule("The code has something that a memory says it lacks.", _SUPERSEDE),
    "violated": Rule("The code breaks a rule, decision or requirement.", _MEND_THE_CODE),
    "file-changed": Rule(
        "A file that a memory rests on has changed.",
        "Check the claim against the file, and settle it with `killick review`.",
    ),
    "support-lost": Rule(
        "A memory rests on another that is stale or retired.",
        "Settle the other memory first, with `killick review`.",
    ),
    "expired": Rule(
        "A memory has outlived its lifetime.",
        "If it still holds, renew it with `killick verify ID --ttl 90d`. Otherwise retract it.",
    ),
    "unparsed": Rule(
        "A memory's evidence cannot be found in a file with syntax errors.",
        "Mend the file's syntax.",
    ),
    "unchecked": Rule(
        "A memory's evidence is in git, but was not checked out or lies in a submodule.",
        "Widen the sparse checkout, or fetch the submodule. `absent:` covers no submodule.",
    ),
    "moved": Rule(
        "A memory's evidence has moved or was renamed.",
        "Record its new place with `killick verify --reseal`.",
    ),
    "edited": Rule(
        "Code that a memory rests on has changed since somebody vouched for it.",
        "Check the claim against the change, and settle it with `killick review`.",
    ),
    "contradicted": Rule(
        "The code says otherwise than a memory.",
        "Supersede or retract the memory with `killick review`.",
    ),
    "tension": Rule(
        "Two memories contradict each other.",
        "Retract or supersede the wrong one. `killick why ID` shows both.",
    ),
    "invalid": Rule(
        "A memory's file or one of its anchors cannot be read.",
        "Mend the line that the message names.",
    ),
    "overruled": Rule(
        "A change retires or weakens what a person decided.",
        "Have a person check that this is meant, and do it with killick's commands.",
    ),
    "dead-reference": Rule(
        "An instruction file names a path, symbol or task that the project does not have.",
        "Update the text. `killick lint --fix` applies the renames that are certain.",
    ),
    "unread-file": Rule(
        "An instruction file could not be read, so its references were not checked.",
        "Mend the cause that the message names.",
    ),
    "unresolved-reference": Rule(
        "An instruction file names something that was not found, and may lie outside the project.",
        "Check its spelling. If it is not the project's own, nothing needs doing.",
    ),
}
