"""Languages without a grammar. In each sample, `run` is sealed and `⟦old→new⟧` is the edit."""

import pytest
from tests.support.stories import tell

NOTICED = [
    ("a.nim", "proc run*(a: int): int =\n  let b = a\n\n# Twice.\n  ⟦b + b→b⟧\n"),
    ("a.nim", "proc run() =\n  if a:\n    b()\n  ⟦  →⟧c()\n"),
    ("a.nim", "type\n  run* = object\n    size: ⟦int→float⟧\n"),
    ("a.erl", "run(0) -> 0;\nrun(N)\n  when N > 0 ->\n    [$%, ⟦N→0⟧].\n"),
    ("a.erl", "run(\n  A\n)\nwhen A > 0 ->\nlog(A),\n⟦A→0⟧.\n"),
    ("a.erl", "-define(run, ⟦3→4⟧).\n"),
    ("a.proto", 'message run {\nstring a = 1 [default = "}"];\nint32 b = ⟦2→3⟧;\n}\n'),
    ("a.proto", "message run\n{\n  int32 b = ⟦2→3⟧;\n}\n"),
    ("a.proto", "⟦→/*\n⟧message run {}\n⟦→*/⟧\n"),
    ("a.hs", "run :: Int -> Int\nrun 0 = 0\nrun n = ⟦n→1⟧\n"),
    ("a.clj", "(defn run [x]\n(inc ⟦x→1⟧))\n"),
    ("a.groovy", "⟦@Transactional\n→⟧void run(int a) {\n}\n"),
    ("a.groovy", "def run() {\n  sh '''\n  rm /* ⟦a→b⟧ */ // c\n  '''\n}\n"),
    ("a.pas", "procedure run;\nvar\n  a: Integer;\nbegin\n  a := ⟦1→2⟧;\nend;\n"),
    ("a.f90", "subroutine run(a)\nif (a) then\nb = 1\nend if\nb = ⟦2→3⟧\nend subroutine run\n"),
    ("Makefile", "run:\nifdef CI\n\ta\nendif\n\trm -r build⟦→ ⟧/tmp\n"),
    ("a.unknown", "fn run() {\n  a // ⟦2→3⟧\n}\n"),
    ("a.unknown", 'run = """\n# ⟦a→b⟧\n"""\n'),
]
IGNORED = [
    ("a.nim", "proc run(a: int) =\n  ⟦a+a→    a + a # Twice.⟧\n\nproc other() =\n  ⟦1→2⟧\n"),
    ("a.erl", "run(A) ->⟦ →\n  % Why.\n  ⟧[A,⟦→\n⟧1].\n\nother() -> ⟦1→2⟧.\n"),
    ("a.proto", "message run {⟦ →\n  // Why.\n  ⟧int32 a = 1; }\nmessage B { int32 b = ⟦1→2⟧; }\n"),
    ("a.proto", "enum run {\n  A = 0;\n}⟦;→⟧\nrun code = ⟦1→2⟧;\n"),
    ("a.nim", "proc run(a: int,⟦ →\n         ⟧b: int) =\n  a\n"),
    ("a.jl", "function run(a)\n  a\nend\nif a\n  ⟦b→c⟧\nend\n"),
    ("a.unknown", "fn run() {⟦\n  →\r\n\t// Why.\r\n\t⟧a\n}\nstart(⟦1→2⟧)\n"),
    ("a.unknown", "fn run( {\n  a\n\nfn other() {\n  ⟦1→2⟧\n"),
]


@pytest.mark.parametrize(("path", "code"), NOTICED)
def test_an_edit_of_the_block_is_noticed(repo, path, code):
    assert tell(repo, f"── {path}\n{code}").edited


@pytest.mark.parametrize(("path", "code"), IGNORED)
def test_layout_comments_and_neighbours_are_not(repo, path, code):
    assert tell(repo, f"── {path}\n{code}").is_verified


def test_its_card_shows_the_edit_and_a_reseal_settles_it(repo):
    verdict = tell(repo, "── a.nim\nproc run(delay: int): int =\n  ⟦delay + delay→delay⟧\n")
    assert "-  delay + delay\n+  delay" in verdict.changes[0].diff
    repo.run("verify", verdict.id, "--reseal")
    assert repo.check(verdict).is_verified


def test_a_block_is_followed_to_another_file(repo):
    code = "proc run(delay: int): int =\n  min(delay + delay, longest)\n"
    verdict = tell(repo, f"── a.nim\n⟦{code}→⟧\n── b.nim\n⟦→{code}⟧")
    assert (verdict.state, verdict.edited) == ("moved", False)
