import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from killick.base.errors import KillickError
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.code import git
from killick.code.disk import Disk
from killick.code.stores import working_root
from killick.code.unread import why_unread
from killick.code.view import View
from killick.lint.files import instruction_files, unopened_files
from killick.lint.report import as_annotations, as_json, as_text, lint
from killick.render import ci
from killick.render.text import one_line

_NOTES = """\
The instruction files are AGENTS.md, AGENTS.override.md, CLAUDE.md,
CLAUDE.local.md, GEMINI.md, .cursorrules, .clinerules, .windsurfrules,
.github/copilot-instructions.md, and the rules in .github/instructions/,
.cursor/rules/, .claude/rules/, .clinerules/, .windsurf/rules/ and
.serena/memories/, at any depth outside vendored code and installed skills.

Lint leaves alone URLs, placeholders, sample code, ignored paths, lone words
such as `total`, and text that expects the absence: "was removed", plans,
examples and logs. It reads English closely, and knows a few words of Chinese,
Japanese, Korean, Russian, Spanish, Portuguese, French, Italian and German. In
other languages it mostly finds what went after the line was written.

--fix takes a file that git finds 70% alike, or a declaration that changed
nothing but its name.

<!-- killick-ignore --> silences its line or, standing alone, the next line or
code block. Inside a code block, write # killick-ignore."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    takes_paths(
        add(
            "files", nargs="*", metavar="FILE", help="any Markdown (default: the instruction files)"
        )
    )
    add("--unresolved", action="store_true", help="also list what is absent but not provably dead")
    add("--fix", action="store_true", help="write the renames that are certain into the files")
    add("--format", choices=ci.FORMATS, help="print for a CI system")


def run(options: Namespace) -> Exit:
    if options.json and options.format:
        options.usage_error("choose either --json or --format")
    view = View(Disk(working_root(options.dir)))
    named = [path for name in options.files for path in _files_meant(view, name)]
    files = list(dict.fromkeys(named)) if options.files else _all_files(view)
    report = lint(view, files, fix=options.fix)
    shown = report.findings if options.unresolved else report.dead
    if options.format is None:
        show(options, as_json(report, shown), as_text(report, shown))
    elif output := ci.FORMATS[options.format](as_annotations(report, shown, git.prefix(view.root))):
        print(output)
    for note in report.notes:
        print(f"killick: {one_line(note)}", file=sys.stderr)
    return Exit.FAILED if report.dead or report.unread else Exit.FINE


def _all_files(view: View) -> list[str]:
    return [*instruction_files(view), *unopened_files(view)]


def _files_meant(view: View, name: str) -> list[str]:
    """A file, or the instruction files in a folder. From here, or else from the root."""
    places = [place.resolve() for place in (Path(name), view.root / name) if place.exists()]
    if not places:
        raise KillickError(f"{name} does not exist")
    if not (inside := [place for place in places if place.is_relative_to(view.root)]):
        raise KillickError(f"{name} is outside {view.root}; name its project with --dir")
    if inside[0].is_dir():
        return [path for path in _all_files(view) if (view.root / path).is_relative_to(inside[0])]
    path = inside[0].relative_to(view.root).as_posix()
    if cause := why_unread(view, path):
        raise KillickError(f"{name} {cause}")
    return [path]
