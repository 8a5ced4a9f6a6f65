"""What is spelled like a path of the project, and is not meant to be in its repository."""

import posixpath
import re

from killick.lint.files import is_instruction_file
from killick.lint.inquiry import Inquiry
from killick.lint.references import Reference
from killick.lint.spellings import is_file_name
from killick.lint.wording import may_be_readers

_GIT_REFS = ("origin/", "upstream/", "refs/")
_OF_ITSELF = re.compile(r"(?:^# |\b[Tt]his )[*`]*$")
_DATA = re.compile(r"\.(?:jsonl?|csv|txt|pkl|log|db|sqlite3?)$")
_DOCUMENT = re.compile(r"\.(?:ya?ml|toml|ini|xml|html)$")
_OUTPUT = re.compile(
    r"(?:^|/)(?:logs?|te?mp|\.?cache|out|outputs?|dist|build|coverage|uploads|backups?|archive|generated"
    r"|node_modules|\.?venv)/$|\.(?:log|db|sqlite3?)$|(?:^|/)\.env$"
)


def is_outsider(inquiry: Inquiry, path: Reference) -> bool:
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
