"""Where a shell command runs, and what it runs."""

import posixpath
import re

from killick.lint.files import home_of
from killick.lint.inquiry import Inquiry
from killick.lint.references import Reference

_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".ps1")
_RUNS_SCRIPT = re.compile(
    r"\b(?:python3?|node|tsx|ts-node|bun|bash|sh|ruby|php|pwsh|source|(?:uv|bun) run) +$"
)
_CHANGE_OF_FOLDER = re.compile(r"""\bcd +["']?([^\s"'`;&]+)""")


def is_script_to_run(inquiry: Inquiry, path: Reference) -> bool:
    """A command may show its use on a made-up file, but the script that it runs is real."""
    lead = inquiry.lead_of(path)
    is_script = path.setting == "command" and path.text.endswith(_SCRIPTS)
    is_executed = path.text.startswith("./") and not lead.strip(" $")
    return is_script and (is_executed or _RUNS_SCRIPT.search(lead) is not None)


def runs_elsewhere(inquiry: Inquiry, reference: Reference) -> bool:
    """Whether its command follows a `cd` out of the project, as `cd ../depot && make test` does."""
    if reference.setting != "command":
        return False
    earlier = inquiry.lines_up_to(reference, reference.block)[:-1]
    folders = _CHANGE_OF_FOLDER.findall("\n".join((*earlier, inquiry.lead_of(reference))))
    place = posixpath.normpath(posixpath.join(home_of(reference.file), *folders))
    return place.startswith("../") and not inquiry.resolver.index.ending_in(place.lstrip("./"))
