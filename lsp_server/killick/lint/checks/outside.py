"""What is not meant to be in the repository: output, packages, commands that run elsewhere."""

import posixpath
import re

from killick.lint.context.inquiry import Inquiry
from killick.lint.context.wording import may_be_readers
from killick.lint.extract.references import Reference
from killick.lint.extract.spellings import is_file_name
from killick.lint.files import home_of, is_instruction_file

_GIT_REFS = ("origin/", "upstream/", "refs/")
_OF_ITSELF = re.compile(r"(?:^# |\b[Tt]his )[*`]*$")
_DATA = re.compile(r"\.(?:jsonl?|csv|txt|pkl|log|db|sqlite3?)$")
_DOCUMENT = re.compile(r"\.(?:ya?ml|toml|ini|xml|html)$")
_OUTPUT = re.compile(
    r"(?:^|/)(?:logs?|te?mp|\.?cache|out|outputs?|dist|build|coverage|uploads|backups?|archive|generated"
    r"|node_modules|\.?venv)/$|\.(?:log|db|sqlite3?)$|(?:^|/)\.env$"
)
_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".ps1")
_RUNS_SCRIPT = re.compile(
    r"\b(?:python3?|node|tsx|ts-node|bun|bash|sh|ruby|php|pwsh|source|(?:uv|bun) run) +$"
)
_CHANGE_OF_FOLDER = re.compile(r"""\bcd +["']?([^\s"'`;&]+)""")


def is_outside(inquiry: Inquiry, path: Reference) -> bool:
    if path.setting == "link":
        return False
    if path.meaning.startswith(_GIT_REFS) or may_be_readers(path, inquiry.line_of(path)):
        return True
    return any(test(inquiry, path) for test in (_is_own_title, _is_export, _is_made_by_program))


def _is_own_title(inquiry: Inquiry, path: Reference) -> bool:
    """A file that was renamed or copied often still calls itself "# CLAUDE.md"."""
    return is_instruction_file(path.meaning) and bool(_OF_ITSELF.search(inquiry.lead_of(path)))


def _is_export(inquiry: Inquiry, path: Reference) -> bool:
    """As `shop/testing` is, where `shop` is a package of the project or one that it uses."""
    package, slash, _ = path.meaning.partition("/")
    if not slash or is_file_name(path.meaning) or path.meaning.endswith("/"):
        return False
    named = re.compile(rb'"name":\s*"%b"|"%b":\s*"[\d^~*w]' % ((re.escape(package.encode()),) * 2))
    return any(named.search(each.text.data) for each in inquiry.resolver.manifests)


def _is_made_by_program(inquiry: Inquiry, path: Reference) -> bool:
    """Output, or data that the code still opens. It may once have been committed by mistake."""
    if _OUTPUT.search(path.meaning):
        return True
    name = posixpath.basename(path.meaning)
    if _DATA.search(name):
        return inquiry.resolver.is_used(name)
    return _DOCUMENT.search(name) is not None and inquiry.resolver.is_quoted(path.meaning)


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
