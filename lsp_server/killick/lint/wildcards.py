"""Whether a pattern like `rules/*.py` has lost all the files that it matched."""

import re
from fnmatch import translate

from killick.lint.findings import Finding
from killick.lint.inquiry import Inquiry
from killick.lint.outsiders import is_outsider
from killick.lint.references import Reference

_MOST_FILES = 5


def check_pattern(inquiry: Inquiry, pattern: Reference) -> Finding | None:
    glob = pattern.meaning.lstrip("./").replace("**/", "*")
    fits = re.compile(f"(?:.*/)?\\.?{translate(glob.replace('[', '[[]'))}").match
    if any(map(fits, inquiry.view.paths())) or inquiry.wording(pattern).knows_absence:
        return None
    gone = list(filter(fits, inquiry.past.removals))[:_MOST_FILES]
    # A folder that went is reported as a path.
    folders = (e for e in inquiry.beside(pattern, 0, "path") if e.span.start == pattern.span.start)
    if not gone or not all(map(inquiry.resolver.candidates, folders)):
        return None
    if is_outsider(inquiry, pattern) or inquiry.past.is_ignored(gone):
        return None
    for commit in inquiry.witnesses(pattern):
        for path in gone:
            if inquiry.past.has_path(commit, path):
                return Finding(pattern, "dead", f"matches nothing; `{path}` was in {commit[:7]}")
    return None
