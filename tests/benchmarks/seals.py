"""Do seals survive formatters, and do they notice every change of meaning?

python seals.py formatters     shapes before and after ruff, black, prettier and gofmt
python seals.py mutations      shapes against each language's own parser, after a random edit
python seals.py outlines       names and lines against each language's own parser
python seals.py folder DIR [--command 'clang-format -i']     any language, any formatter
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import fetch
import oracle

from killick.code.languages import language_of
from killick.code.source import Source
from killick.code.text import Text

sys.path.append(str(Path(__file__).resolve().parents[2]))
from tests.code.relayout import relayout, with_crlf

Files = dict[str, bytes]
Rewrite = Callable[[Files], Files]

PRETTIER_VERSION = "3.10.3"
PACKAGES = {
    "tuning": [
        ("pypi", "flask", "1.1.4"),
        ("pypi", "rich", "13.9.4"),
        ("pypi", "sphinx", "8.1.3"),
        ("npm", "mobx", "6.13.5"),
        ("npm", "rxjs", "7.8.1"),
        ("npm", "effect", "2.4.19"),
        ("npm", "@tanstack/query-devtools", "5.62.9"),
        ("go", "net", "1.20.14"),
    ],
    "fresh": [
        ("pypi", "pydantic", "2.10.6"),
        ("pypi", "tornado", "6.4.2"),
        ("pypi", "docutils", "0.21.2"),
        ("npm", "zod", "3.25.76"),
        ("npm", "@tanstack/table-core", "8.20.5"),
        ("npm", "@react-navigation/elements", "2.2.5"),
        ("npm", "lodash-es", "4.17.21"),
        ("go", "text", "1.20.14"),
        ("go", "archive", "1.20.14"),
    ],
}
MUTATIONS = [
    (r"\((\w[^()\n]*)\)", r"\1"),
    (r"(\w+ [-+*/|&]+ \w+)", r"(\1)"),
    (r"(\w)([])])", r"\1,\2"),
    (r"[,;:.*&!?@-]", ""),
    (r", ", ", , "),
    (r"\b(async|await|static|readonly|export|not|new|yield|go|defer|private|get) ", ""),
    (r"\b(return|yield) ", "\\1\n"),
    (r"\n(    |\t)", "\n"),
    (r"\n(    |\t)", r"\n\1\1"),
    (r"==|<=?|\+|&&|\band\b", "-"),
    (r"\b(\d+)", r"\g<1>1"),
    (r"\b(\d+)\b", r"\1.0"),
    (r"(\w+), (\w+)", r"\2, \1"),
    (r"""(["'`])(?=[\w{\\])""", r"\1 "),
    (r"""(?<=[ (])(["'])(?=\w)""", r"b\1"),
    (r"""\b[rfb](["'])""", r"\1"),
    (r"\\", r"\\\\"),
    (r"(\w)}", r"\1=}"),
    (r"(\w+\?\.\w+)\.", r"(\1)."),
    (r"\b([a-z]\w+)", r"\1x"),
]


@dataclass
class Tally:
    counted: Counter[str] = field(default_factory=Counter)
    failures: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, row: str, is_good: bool, case: str) -> None:
        self.counted[row] += 1
        if not is_good:
            self.failures[row].append(case)

    def report(self, shown: int) -> None:
        for row, count in self.counted.items():
            failed = len(self.failures[row])
            print(f"{row:32} {count - failed:7} of {count:7}  {100 - 100 * failed / count:7.3f}%")
            for case in self.failures[row][:shown]:
                print(f"    {case}")


def source_of(path: str, content: bytes) -> Source:
    return Source(path, Text.decode(content))


def shapes(path: str, content: bytes) -> dict[str, str]:
    return {name: symbol.shape for name, symbol in source_of(path, content).symbols.items()}


def read_folder(root: Path, suffix: str = "") -> Files:
    """The files with a suffix, or else all that have a grammar."""
    files = (path for path in root.rglob(f"*{suffix}") if path.is_file())
    paths = sorted(path for path in files if suffix or language_of(path.name))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def write_folder(root: Path, files: Files) -> None:
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)


def npm_package(package: str, version: str) -> Path:
    """All of its files, where `fetch.release` keeps only `.ts`."""
    target = fetch.cache_root() / "npm" / f"{package.replace('/', '_')}-{version}"
    if not target.exists():
        with tempfile.TemporaryDirectory() as scratch:
            files = dict(fetch._npm_files(package, version, Path(scratch)))
        write_folder(target, {p: c for p, c in files.items() if ".." not in Path(p).parts})
    return target


def package_files(registry: str, package: str, version: str) -> Files:
    if registry != "npm":
        return read_folder(fetch.release(registry, package, version))
    root = npm_package(package, version)
    files = read_folder(root / "src" if (root / "src").exists() else root)
    is_code = re.compile(r"(?!.*(tests?|__tests__)/).*\.[jt]sx?$").match
    return {path: content for path, content in files.items() if is_code(path)}


def command(*words: str | Path, options: str = "") -> Rewrite:
    """Runs a formatter on a copy. A file that it refuses stays as it was."""

    def rewrite(files: Files) -> Files:
        with tempfile.TemporaryDirectory() as scratch:
            write_folder(Path(scratch), files)
            line = [*words, *shlex.split(options), *files]
            quiet = os.environ | {"BLACK_CACHE_DIR": scratch}
            subprocess.run(line, cwd=scratch, env=quiet, capture_output=True, check=False)
            return {path: Path(scratch, path).read_bytes() for path in files}

    return rewrite


def relaid(files: Files) -> Files:
    sources = {path: source_of(path, content) for path, content in files.items()}
    return {
        path: with_crlf(relayout(source, random.Random(path))) if source.language else files[path]
        for path, source in sources.items()
    }


def formatters(registry: str) -> dict[str, Rewrite]:
    if registry == "pypi":
        ruff = sys.executable, "-m", "ruff", "format", "--isolated", "--no-cache"
        black = sys.executable, "-m", "black", "--fast", "--workers=1"
        narrow = """--line-length 40 --config 'format.quote-style="single"'"""
        wide = """--line-length 320 --config 'format.indent-style="tab"'"""
        return {
            "ruff": command(*ruff),
            "ruff narrow": command(*ruff, options=narrow),
            "ruff wide": command(
                *ruff, options=f"{wide} --preview --config format.skip-magic-trailing-comma=true"
            ),
            "black narrow": command(*black, options="--line-length 60 -C --preview"),
            "python relaid": relaid,
        }
    if registry == "npm":
        script = npm_package("prettier", PRETTIER_VERSION) / "bin" / "prettier.cjs"
        prettier = "node", script, "--write", "--no-config", "--no-editorconfig"
        narrow = "--print-width 40 --no-semi --single-quote --jsx-single-quote --arrow-parens avoid"
        wide = "--print-width 200 --use-tabs --trailing-comma none --quote-props consistent"
        return {
            "prettier": command(*prettier),
            "prettier narrow": command(*prettier, options=narrow),
            "prettier wide": command(*prettier, options=f"{wide} --object-wrap collapse"),
            "javascript relaid": relaid,
        }
    gofmt = fetch.go_root(oracle.GO_TOOLCHAIN).parent / "bin" / "gofmt"
    return {
        "gofmt parentheses": command(gofmt, "-w", "-r", "(a) -> a"),
        "gofmt -s": lambda files: command(gofmt, "-w", "-s")(relaid(files)),
        "gofmt -s undone": command(gofmt, "-w", "-r", "a[b:] -> a[b:len(a)]"),
        "go relaid": relaid,
    }


def compare(files: Files, rewrites: dict[str, Rewrite], tally: Tally) -> None:
    """Only files that a rewrite changed are counted."""
    before = {path: shapes(path, content) for path, content in files.items()}
    for label, rewrite in rewrites.items():
        for path, content in rewrite(files).items():
            if content != files[path]:
                after = shapes(path, content)
                for name, shape in before[path].items():
                    row = label or (each.name if (each := language_of(path)) else Path(path).suffix)
                    tally.add(row, after.get(name) == shape, f"{path}::{name}")


def parsed_by_oracle(registry: str, files: Files) -> dict[tuple[str, str], list]:
    with tempfile.TemporaryDirectory() as scratch:
        write_folder(Path(scratch), files)
        groups = defaultdict(list)
        for declaration in oracle._read(registry, Path(scratch)):
            groups[declaration.key].append(declaration)
        return groups


def is_valid(registry: str, path: str, content: bytes) -> bool:
    if registry == "pypi":
        try:
            return bool(compile(content, path, "exec", dont_inherit=True))
        except SyntaxError:
            return False
    if registry == "go":
        gofmt = fetch.go_root(oracle.GO_TOOLCHAIN).parent / "bin" / "gofmt"
        return not subprocess.run([gofmt], input=content, capture_output=True).returncode
    # The TypeScript oracle reads anything, so here the judge is the grammar.
    return not source_of(path, content).errors


def formats_alike(registry: str, path: str, original: bytes, mutant: bytes) -> bool:
    """Two of the oracles take redundant parentheses for a change, so a formatter is asked too."""
    if registry == "pypi":
        return False
    rewrite = formatters(registry)["prettier" if registry == "npm" else "gofmt parentheses"]
    return len(set(rewrite({f"a/{path}": original, f"b/{path}": mutant}).values())) == 1


def mutate(registry: str, files: Files, count: int, tally: Tally) -> None:
    chance = random.Random(0)
    small = [p for p, c in files.items() if len(c) < 20_000 and is_valid(registry, p, c)]
    mutants, edits = {}, {}
    for number in range(count):
        path, (pattern, replacement) = chance.choice(small), chance.choice(MUTATIONS)
        text = files[path].decode()
        if matches := list(re.finditer(pattern, text)):
            match = chance.choice(matches)
            edited = text[: match.start()] + match.expand(replacement) + text[match.end() :]
            if is_valid(registry, path, edited.encode()):
                mutants[f"{number}/{path}"] = edited.encode()
                edits[f"{number}/{path}"] = edited[max(match.start() - 30, 0) : match.end() + 30]
    originals = {path: files[path] for path in small}
    truth = parsed_by_oracle(registry, {**originals, **mutants})
    changed = defaultdict(list)
    for (mutant, name), group in truth.items():
        old = truth.get((mutant.partition("/")[2], name)) if mutant in mutants else None
        if old and [each.shape for each in old] != [each.shape for each in group]:
            changed[mutant].append(name)
    for mutant, names in changed.items():
        path = mutant.partition("/")[2]
        before, after = (
            source_of(path, files[path]).symbols,
            source_of(path, mutants[mutant]).symbols,
        )
        known = [name for name in names if name in before and name in after]
        missed = [name for name in known if before[name].shape == after[name].shape]
        if missed and formats_alike(registry, path, files[path], mutants[mutant]):
            continue
        tally.add(f"{registry} changes seen", not missed, f"{path} {missed} {edits[mutant]!r}")


def check_outline(registry: str, package: str, files: Files, tally: Tally) -> None:
    sources = {path: source_of(path, content) for path, content in files.items()}
    for path, source in sources.items():
        tally.add(f"{registry} files without errors", not source.errors, f"{package} {path}")
    for (path, name), group in parsed_by_oracle(registry, files).items():
        symbol = sources[path].symbols.get(name)
        ends = {span.end.line + 1 for span in symbol.spans} if symbol else set()
        is_right = all(each.place.last_line in ends for each in group)
        tally.add(f"{registry} declarations found", is_right, f"{package} {path}::{name}")


def measure(mode: str, packages: Iterable[tuple[str, str, str]], count: int, tally: Tally) -> None:
    for registry, package, version in packages:
        files = package_files(registry, package, version)
        if mode == "formatters":
            compare(files, formatters(registry), tally)
        elif mode == "mutations":
            mutate(registry, files, count, tally)
        else:
            check_outline(registry, package, files, tally)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["formatters", "mutations", "outlines", "folder"])
    parser.add_argument("folder", nargs="?", type=Path, default=Path())
    parser.add_argument("--command", help="a formatter that rewrites the files given to it")
    parser.add_argument("--set", choices=PACKAGES, default="fresh")
    parser.add_argument("--only", default="", help="a registry, a package or a file suffix")
    parser.add_argument("--edits", type=int, default=400, help="tried per package")
    parser.add_argument("--failures", type=int, default=0, help="how many to list per row")
    options, tally = parser.parse_args(), Tally()
    warnings.simplefilter("ignore")
    if options.mode == "folder":
        files = read_folder(options.folder, options.only)
        found = sum(len(source_of(*each).symbols) for each in files.items())
        print(f"{found} declarations in {len(files)} files")
        rewrite = command(options=options.command) if options.command else relaid
        compare(files, {"": rewrite}, tally)
    else:
        packages = [each for each in PACKAGES[options.set] if options.only in ("", *each)]
        measure(options.mode, packages, options.edits, tally)
    tally.report(options.failures)


if __name__ == "__main__":
    main()
