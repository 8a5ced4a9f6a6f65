"""A scratch project to write source and memories into."""

import json
import shutil
import subprocess
from functools import cached_property
from pathlib import Path
from textwrap import dedent

from tests.support.processes import start

from killick import Project

FIXTURES = Path(__file__).parents[1] / "fixtures"

CART = "shop/cart.py"
TOTAL = f"symbol:{CART}::Cart.total"
CLAIM = "`total` never takes off more than 30 percent"


class Repo:
    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()

    @cached_property
    def project(self):
        return Project.init(self.root)

    def add_shop(self):
        shutil.copytree(FIXTURES / "shop", self.root, dirs_exist_ok=True)
        return self

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        file.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1).encode())

    def move(self, path, destination):
        (self.root / destination).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).rename(self.root / destination)

    def delete(self, path):
        (self.root / path).unlink()

    def remember(self, claim, *anchors, **options):
        return self.project.remember(claim, anchors=anchors, **options)

    def check(self, memory):
        return self.project.get(memory.id)

    def seal_files(self, memory):
        files = (self.root / ".killick/seals" / memory.id).glob("*")
        return sorted(each.relative_to(self.root).as_posix() for each in files)

    def snapshot(self):
        return {file: file.read_bytes() for file in self.root.rglob("*") if file.is_file()}

    def git(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self.root, encoding="utf-8")

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "--initial-branch=main")
            self.git("config", "user.name", "Test Author")
            self.git("config", "user.email", "author@example.com")
        self.git("add", "--all")
        self.git("commit", "--message=A change")

    def run(self, *arguments, stdin="", cwd=""):
        """The real command, in a process of its own."""
        process = start(arguments, self.root / cwd, stderr=subprocess.PIPE, encoding="utf-8")
        printed = process.communicate(stdin)
        result = subprocess.CompletedProcess(arguments, process.returncode, *printed)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)
