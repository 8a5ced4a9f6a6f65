"""`absent:` holds while no code in some files matches its pattern."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from killick.base import globs
from killick.base.errors import KillickError
from killick.code import git
from killick.code.disk import is_project_code
from killick.code.names import grouped
from killick.code.patterns import matches_anything, matches_outside_comments
from killick.code.view import View, shared
from killick.evidence.anchors import AnchorError
from killick.evidence.kinds.case import Case
from killick.evidence.privacy import quotable
from killick.evidence.verdicts import Breach, Evidence, Place, Verdict
from killick.memory.record import AnchorSeal

_LONGEST_LINE = 120
_LAYOUT = re.compile(r"""[\s'";,]""")


def seal(case: Case) -> AnchorSeal:
    """Its size is the number of files that keep to it, by which their loss is noticed."""
    view, anchor = case.view, case.anchor
    files = filter(view.source, files_under(view, anchor.path))
    return AnchorSeal(case.spec, size=sum(not _breaches(view, p, anchor.target) for p in files))


def check(case: Case) -> Evidence:
    view, glob, pattern = case.view, case.anchor.path, case.anchor.target
    if matches_anything(pattern):
        raise AnchorError(f"the pattern {pattern!r} matches any file, so it can never hold")
    try:
        globs.compiled(glob)
    except KillickError as error:
        raise AnchorError(str(error)) from None
    evidence, files = replace(case.evidence(), path=None), files_under(view, glob)
    if breaches := [each for path in files for each in _breaches(view, path, pattern)]:
        return _breached(evidence, breaches)
    has_files = any(map(view.source, files))
    if case.seal and case.seal.size and not has_files:
        return evidence.broken("path-missing", f"no file fits {glob} any more")
    if submodule := _submodule_meant(view, glob, has_files):
        reason = f"{submodule} is a submodule, whose files `absent:` does not cover"
        return replace(evidence, sealed=False, reason_code="unchecked", reason=reason)
    return evidence


def with_new_breaches(verdict: Verdict, earlier: Verdict) -> Verdict | None:
    """The verdict with only the lines that an earlier one lacks. None if there are none."""
    pairs = zip(verdict.anchors, earlier.anchors, strict=True)
    news = [(now, _new(now.breaches, then.breaches)) for now, then in pairs]
    anchors = [_breached(now, new) if new else replace(now, breaches=()) for now, new in news]
    if (first := next((each for each in anchors if each.breaches), None)) is None:
        return None
    return replace(verdict, anchors=tuple(anchors), reason_code="forbidden", reason=first.reason)


@shared
def files_under(view: View, glob: str) -> tuple[str, ...]:
    return tuple(p for p in view.paths() if globs.matches(glob, p) and is_project_code(p))


def _submodule_meant(view: View, glob: str, has_files: bool) -> str | None:
    """One that the glob names, or that has its only files below a folder that it names."""
    for each in view.once(_submodules):
        if globs.spells_out(glob, each):
            return each
        above = (str(folder) for folder in PurePosixPath(each).parents)
        if not has_files and any(globs.spells_out(glob, folder) for folder in above):
            is_fetched = (view.root / each / ".git").exists()
            inside = git.list_files(view.root / each) if is_fetched else ()
            if not is_fetched or any(globs.matches(glob, f"{each}/{path}") for path in inside):
                return each
    return None


def _submodules(view: View) -> list[str]:
    has_any = view.exists(view.around.from_top(".gitmodules"))
    return git.submodules(view.root) if has_any else []


@shared
def _breaches(view: View, path: str, pattern: str) -> tuple[Breach, ...]:
    """One for each line. A file that git ignores has none, even while it is open in an editor."""
    if (source := view.source(path)) is None or source.text.is_binary:
        return ()
    found: dict[int, Breach] = {}
    spans = (source.text.span(*each) for each in matches_outside_comments(source, pattern))
    for span in (each for each in spans if each.start.line not in found):
        if (line := quotable(view, source, source.text.line(span.start.line).strip())) is not None:
            found[span.start.line] = Breach(Place(path, span), line[:_LONGEST_LINE])
    return tuple(found.values())


def _breached(evidence: Evidence, breaches: Sequence[Breach]) -> Evidence:
    """The reason has no line numbers, so that it stays the same while lines above are edited."""
    (place, line), others = breaches[0], len(breaches) - 1
    more = f", and {others} more {'line matches' if others == 1 else 'lines match'}" * bool(others)
    found = replace(evidence, path=place.path, blame=place, breaches=tuple(breaches))
    return found.broken("forbidden", f"{place.path} has `{line}`{more}")


def _new(now: Sequence[Breach], then: Sequence[Breach]) -> list[Breach]:
    """A line that a formatter has respaced, requoted or wrapped is not new."""
    gone, new = grouped(_gained(then, now), lambda each: each.place.path), []
    for each in _gained(now, then):
        in_file = gone.get(each.place.path, [])
        if former := next((old for old in in_file if _start_alike(old.line, each.line)), None):
            in_file.remove(former)
        else:
            new.append(each)
    return new


def _start_alike(one: str, other: str) -> bool:
    shorter, longer = sorted((_LAYOUT.sub("", each) for each in (one, other)), key=len)
    return longer.startswith(shorter)


def _gained(now: Sequence[Breach], then: Sequence[Breach]) -> list[Breach]:
    """A line that has only moved is not new. Of two alike, it is in the file that gained one."""
    in_file = Counter((each.place.path, each.line) for each in then)
    gained = Counter(each.line for each in now) - Counter(each.line for each in then)
    new = []
    for each in now:
        in_file[each.place.path, each.line] -= 1
        if in_file[each.place.path, each.line] < 0 < gained[each.line]:
            gained[each.line] -= 1
            new.append(each)
    return new
