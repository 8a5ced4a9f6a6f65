"""Each case is source, a claim, the value's spelling, another spelling, and another value."""

import pytest

STATUS = "from fastapi import status\ndef f():\n    raise HTTPException(status_code=404)\n"
GO = 'package a\nimport ("net/http"; "time")\n'
SLEEP = GO + "func f() { time.Sleep(60 * time.Second) }\n"
REPLY = GO + "func f(w W) { w.WriteHeader(404) }\n"
JAVA = "import org.web.*;\nclass f { Object g() { return Reply.status(404).build(); } }\n"
RUST = "fn f() { sleep(Duration::from_millis(2000)); }\n"
PROPS = "function f({ delay = 300 }) {\n  return useDebounce(delay)\n}\n"
SIGNATURE, UNPACKED = "({ delay = 300 }) {", "(props) {\n  const { %s } = props"

IN_QUOTES = [
    ("yml", "f: [3.11, 3.12]", "CI runs 3.11 and 3.12", "3.11, 3.12", '"3.11", "3.12"', '"3.11"'),
    ("yml", "f: 3.10", "CI runs Python 3.10", "3.10", '"3.10"', '"3.11"'),
    ("yml", 'f: "3.10"', "CI runs Python 3.10", '"3.10"', '"3.10.4"', "3.10"),
    ("yml", "f: 20", "CI runs Node 20", "20", '"20"', '"22"'),
    ("yml", "f: 20", "CI runs Node 20", "20", "20.x", "200.x"),
    ("yml", 'f: {a: "20", b: "x"}', "CI runs Node 20", '"20"', "20", "22"),
    ("yml", "f: {node: 20, b: '20'}", "`node` is 20", "node: 20", "node: '20'", "node: '22'"),
]
IN_ANOTHER_UNIT = [
    ("yml", "f: 60", "It waits 60 seconds", "60", "1m", "60m"),
    ("go", SLEEP, "`f` waits 60 seconds", "60 * time.Second", "time.Minute", "time.Hour"),
    ("go", SLEEP, "It waits 1 minute", "60 * time.Second", "1 * time.Minute", "time.Minute * 5"),
    ("rs", RUST, "`f` waits 2 seconds", "millis(2000)", "secs(2)", "secs(5)"),
    ("rs", RUST, "`f` waits 2 seconds", "millis(2000)", "secs_f32(2.0)", "millis(2)"),
    ("py", "f = span(seconds=60)", "It is 60 seconds", "seconds=60", "minutes=1", "hours=1"),
    ("py", "f = 60", "It is 60 seconds", "60", "span(minutes=1)", "span(minutes=60)"),
    ("py", "f = go(wait_ms=2000)", "It is 2 seconds", "wait_ms=2000", "wait=2", "wait=5"),
    ("py", "f = cap(2048, 3)", "It holds 2 KB", "2048", "kilobytes(2)", "2"),
    ("kt", "fun f() { nap(2000) }", "It naps 2 seconds", "2000", "2, SECONDS", "2"),
]
BY_A_LIBRARYS_NAME = [
    ("py", STATUS, "It gives 404", "404", "status.HTTP_404_NOT_FOUND", "status.HTTP_410_GONE"),
    ("py", STATUS, "`status_code` is 404", "404", "status.NOT_FOUND", "410"),
    ("py", "def f(c, code=404): ...", "code defaults to 404", "404", "http.NOT_FOUND", "None"),
    ("py", "C = 404\ndef f(): return C", "It gives 404", "404", "http.NOT_FOUND", "410"),
    ("py", "GONE = 410\n" + STATUS, "It gives 404", "404", "status.NOT_FOUND", "GONE"),
    ("go", REPLY, "It gives 404", "404", "http.StatusNotFound", "w.code"),
    ("java", JAVA, "It gives 404", "404", "HttpStatus.NOT_FOUND", "410"),
    ("java", JAVA, "It gives 404", "404", "HttpStatus.NOT_FOUND.value()", "410"),
]
OUT_OF_THE_SIGNATURE = [
    ("tsx", PROPS, claim, SIGNATURE, UNPACKED % "delay = 300", other)
    for claim, other in [
        ("`f` delay defaults to 300 ms", UNPACKED % "delay = 500, wait = 300"),
        ("`f` delay defaults to 300 ms", UNPACKED % "delay"),
        ("`f` waits 300 ms by default", UNPACKED % "delay = 500"),
        ("`f` takes `delay`", "(props) {\n  const { delay } = settings"),
    ]
]


@pytest.mark.parametrize(
    ("suffix", "code", "claim", "old", "respelled", "changed"),
    [*IN_QUOTES, *IN_ANOTHER_UNIT, *BY_A_LIBRARYS_NAME, *OUT_OF_THE_SIGNATURE],
)
def test_a_new_spelling_is_an_edit_and_a_new_value_is_a_loss(
    repo, suffix, code, claim, old, respelled, changed
):
    repo.write(path := f"a.{suffix}", code)
    memory = repo.remember(claim, f"symbol:{path}::f")
    repo.write(path, code.replace(old, respelled))
    verdict = repo.check(memory)
    assert (verdict.state, verdict.edited) == ("ok", True), verdict.reason
    repo.write(path, code.replace(old, changed))
    assert repo.check(memory).reason_code == "pin-lost"


def test_a_number_that_was_there_all_along_respells_nothing(repo):
    repo.write("a.py", "def f(x):\n    nap(2000)\n    return x * 2\n")
    memory = repo.remember("`f` naps 2 seconds", "symbol:a.py::f")
    repo.edit("a.py", "    nap(2000)\n", "")
    assert repo.check(memory).reason == "f no longer holds 2000"


def test_a_librarys_constant_that_was_there_all_along_respells_nothing(repo):
    missing = "\tif w.no { w.WriteHeader(404) }\n"
    repo.write("a.go", GO + "func f(w W) {\n" + missing + "\tw.WriteHeader(http.StatusOK)\n}\n")
    memory = repo.remember("`f` answers 404", "symbol:a.go::f")
    repo.edit("a.go", missing, "")
    assert repo.check(memory).reason == "f no longer holds 404"


def test_a_successor_may_keep_a_respelled_value_beside_one_that_was_lost(repo):
    repo.write("a.py", "import http\ndef f():\n    return reply(code=404, retries=3)\n")
    old = repo.remember("`f` gives 404 after 3 retries", "symbol:a.py::f")
    repo.edit("a.py", "code=404, retries=3", "code=http.NOT_FOUND, retries=5")
    assert repo.check(old).is_broken
    assert repo.project.supersede(old.id, "`f` gives 404 after 5 retries").is_verified
