"""Stories told in one text: files, in which `⟦old→new⟧` marks an edit."""

import re
from textwrap import dedent

_FILE = re.compile(r"^── (\S+)\n", re.MULTILINE)
_EDIT = re.compile(r"⟦(.*?)→(.*?)⟧", re.DOTALL)


def write(repo, story, is_edited=False):
    """A file with nothing in it is not there."""
    parts = _FILE.split(dedent(story))[1:]
    for path, text in zip(parts[::2], parts[1::2], strict=True):
        if (content := _EDIT.sub(r"\2" if is_edited else r"\1", text)).strip():
            repo.write(path, content.encode())
        else:
            (repo.root / path).unlink(missing_ok=True)


def tell(repo, story, claim="It does its job", name="run"):
    """The verdict, after the edits, on a claim about a declaration of the first file."""
    write(repo, story)
    memory = repo.remember(claim, f"symbol:{_FILE.search(dedent(story))[1]}::{name}")
    assert memory.is_verified
    write(repo, story, is_edited=True)
    return repo.check(memory)


def changed(verdict):
    return [f"{each.path}::{each.symbol}" for each in verdict.changes]


def read(file):
    """The stories of a file, each under a line `# title | name | what changed | claim`."""
    parts = re.split(r"^# (.+\|.*)\n", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    heads = ([each.strip() for each in head.split("|")] for head in parts[::2])
    return {title: (story, *rest) for (title, *rest), story in zip(heads, parts[1::2], strict=True)}
