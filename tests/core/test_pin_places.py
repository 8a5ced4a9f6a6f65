"""A pin is the value that the claim means, wherever in the reach it stands or goes."""

import shutil

import pytest
from tests.support.repo import FIXTURES

BACKOFF = {
    "py": "def wait(n, base=2, jitter=2):\n    return base**n + jitter\n",
    "ts": "function wait(n: number, base = 2, jitter = 2) { return base ** n + jitter }\n",
    "go": "package a\nfunc wait(n int) int {\n\tbase := 2\n\tjitter := 2\n\treturn pow(base, n) + jitter\n}\n",  # noqa: E501
}
# How a language writes a function of `x` that returns an expression.
FUNCTIONS = {
    "py": "def {}(x):\n    return {}\n",
    "ts": "function {}(x: number) {{ return {} }}\n",
    "go": "func {}(x int) int {{ return {} }}\n",
}
SIGNED = {
    "py": "def ok(s):\n    if bad(s):\n        return False\n    note(s)\n    return True\n",
    "ts": "function ok(s: string) { if (bad(s)) return false; note(s); return true }\n",
    "go": "package a\nfunc ok(s string) bool { if bad(s) { return false }; f(); return true }\n",
}


def write(repo, suffix, **bodies):
    functions = "".join(FUNCTIONS[suffix].format(*each) for each in bodies.items())
    repo.write(f"a.{suffix}", ("package a\n" if suffix == "go" else "") + functions)


def change(repo, suffix, name, value):
    given = {"py": "=", "ts": " = ", "go": " := "}[suffix]
    repo.edit(f"a.{suffix}", f"{name}{given}2", f"{name}{given}{value}")


def ending(repo, memory):
    verdict = repo.check(memory)
    return "edited" if verdict.state == "ok" and verdict.edited else verdict.state


@pytest.mark.parametrize("suffix", BACKOFF)
def test_the_claims_words_choose_between_two_places(repo, suffix):
    repo.write(f"a.{suffix}", BACKOFF[suffix])
    memory = repo.remember("The backoff base is 2", f"symbol:a.{suffix}::wait")
    change(repo, suffix, "jitter", 7)
    assert ending(repo, memory) == "edited"
    change(repo, suffix, "base", 3)
    assert repo.check(memory).suggestion == "The backoff base is 3"


@pytest.mark.parametrize("suffix", BACKOFF)
@pytest.mark.parametrize("name", ["base", "jitter"])
def test_where_they_cannot_a_change_to_one_place_is_only_an_edit(repo, suffix, name):
    repo.write(f"a.{suffix}", BACKOFF[suffix])
    memory = repo.remember("Each pause grows by 2", f"symbol:a.{suffix}::wait")
    change(repo, suffix, name, 7)
    assert ending(repo, memory) == "edited"


def test_a_number_that_the_claim_gives_twice_is_reworded_in_the_right_place(repo):
    repo.write("a.py", "def get(max_tries=3, wait_seconds=3):\n    pass\n")
    memory = repo.remember("It tries 3 times and waits 3 seconds", "symbol:a.py::get")
    repo.edit("a.py", "wait_seconds=3", "wait_seconds=9")
    assert repo.check(memory).suggestion == "It tries 3 times and waits 9 seconds"


def test_a_default_has_a_successor_though_the_claim_does_not_spell_its_parameter(repo):
    repo.write("a.py", "def page(rows, n=100, most=250):\n    return rows[: min(n, most)]\n")
    memory = repo.remember("A page has 100 entries by default", "symbol:a.py::page")
    repo.edit("a.py", "n=100", "n=250")
    assert repo.check(memory).suggestion == "A page has 250 entries by default"


@pytest.mark.parametrize(
    ("code", "old", "new", "successor"),
    [
        ('def f(h):\n    h.add("Vary")\n    h.add("Age")', '    h.add("Vary")\n', "", None),
        ('def f(h):\n    return ["Vary", "Age"]', '"Vary", "Age"', '"Age", "Via"', None),
        ('KEPT = ("Vary", "Age")\ndef f(h):\n    return KEPT', '"Vary", ', "", None),
        ('def f(h):\n    h.add("Vary")\n    h.add("Age")', "Vary", "Via", "Via"),
    ],
)
def test_only_a_value_that_took_the_old_ones_place_succeeds_it(repo, code, old, new, successor):
    repo.write("a.py", code)
    memory = repo.remember('It keeps "Vary"', "symbol:a.py::f")
    repo.edit("a.py", old, new)
    verdict = repo.check(memory)
    assert (verdict.state, verdict.suggestion) == ("stale", successor and f'It keeps "{successor}"')


@pytest.mark.parametrize("suffix", SIGNED)
def test_a_truth_value_is_lost_when_it_is_flipped(repo, suffix):
    yes, no = ("True", "False") if suffix == "py" else ("true", "false")
    repo.write(f"a.{suffix}", SIGNED[suffix])
    memory = repo.remember(f"`ok` returns {no} for a forgery", f"symbol:a.{suffix}::ok")
    repo.edit(f"a.{suffix}", no, yes)
    assert repo.check(memory).reason == f"was {no}, now {yes}"


@pytest.mark.parametrize(
    "body",
    ["return not bad(s)", "if bad(s):\n        return True\n    return False"],
)
def test_a_truth_value_that_is_worked_out_or_reordered_is_only_edited(repo, body):
    repo.write("a.py", SIGNED["py"])
    memory = repo.remember("`ok` returns False for a forgery", "symbol:a.py::ok")
    repo.write("a.py", f"def ok(s):\n    {body}\n")
    assert ending(repo, memory) == "edited"


@pytest.mark.parametrize("suffix", FUNCTIONS)
def test_a_value_is_pinned_in_a_helper_of_a_helper(repo, suffix):
    write(repo, suffix, total="off(x)", off="clamp(x)", clamp="min(x, 30)")
    memory = repo.remember("`total` takes off 30 percent at most", f"symbol:a.{suffix}::total")
    assert memory.anchors[0].pins == ("literal 30 from clamp",)
    repo.edit(f"a.{suffix}", "30", "50")
    verdict = repo.check(memory)
    assert verdict.reason == "was 30, now 50 in clamp"
    assert verdict.suggestion == "`total` takes off 50 percent at most"


def test_an_error_is_pinned_in_the_helper_that_raises_it(repo):
    repo.write("a.py", "def vet(n):\n    raise Empty()\ndef save(n):\n    vet(n)\n")
    memory = repo.remember("`save` raises `Empty` for no name", "symbol:a.py::save")
    repo.edit("a.py", "Empty", "Blank")
    assert repo.check(memory).suggestion == "`save` raises `Blank` for no name"


@pytest.mark.parametrize("suffix", FUNCTIONS)
@pytest.mark.parametrize(
    ("claim", "body"),
    [("It caps at 30", "min(x, 30)"), ("It adds 1", "x + 1"), ("It calls `squash`", "squash(x)")],
)
def test_extracting_helpers_at_any_depth_hides_nothing(repo, suffix, claim, body):
    write(repo, suffix, total=body)
    memory = repo.remember(claim, f"symbol:a.{suffix}::total")
    write(repo, suffix, total="first(x)", first="second(x)", second="third(x)", third=body)
    assert ending(repo, memory) == "edited"


def test_code_that_goes_into_a_helper_which_had_the_like_hides_nothing(repo):
    check = "    if {}:\n        raise ValueError\n"
    vet, empty = "def vet(n):\n" + check.format("n is None"), check.format("not n")
    repo.write("a.py", f"{vet}def save(n):\n    vet(n)\n{empty}")
    memory = repo.remember("`save` raises ValueError for no name", "symbol:a.py::save")
    repo.write("a.py", f"{vet}{empty}def save(n):\n    vet(n)\n")
    assert ending(repo, memory) == "edited"
    repo.write("a.py", f"{vet}def save(n):\n    vet(n)\n")
    assert ending(repo, memory) == "stale"


@pytest.mark.parametrize("suffix", FUNCTIONS)
def test_a_far_coincidence_is_no_pin(repo, suffix):
    write(repo, suffix, total="first(x)", first="second(x)", second="x - 1")
    memory = repo.remember("Counting starts at 1", f"symbol:a.{suffix}::total")
    assert memory.anchors[0].pins == ()


@pytest.mark.parametrize("suffix", FUNCTIONS)
@pytest.mark.parametrize("before", ["first(x) + 1", "x + 1"])
def test_a_far_coincidence_keeps_no_lost_pin_alive(repo, suffix, before):
    write(repo, suffix, total=before, first="second(x)", second="x - 1")
    memory = repo.remember("It adds 1", f"symbol:a.{suffix}::total")
    repo.edit(f"a.{suffix}", before, "first(x)")
    assert ending(repo, memory) == "stale"


def test_a_seal_holds_no_source_text_that_the_claim_does_not(repo):
    repo.write("a.py", 'def f(key="hunter2", lifespan=30):\n    send("Vary", "classified")\n')
    repo.remember('`key` has a default, "Vary" is sent, and it lasts 30 days', "symbol:a.py::f")
    stored = b"".join(v for file, v in repo.snapshot().items() if ".killick" in file.parts)
    assert [word for word in (b"hunter2", b"lifespan", b"classified") if word in stored] == []


def test_a_pin_without_tallies_survives_an_extraction_and_no_deletion(repo):
    shutil.copytree(FIXTURES / "stores" / "1", repo.root, dirs_exist_ok=True)
    repo.edit("client.py", "raise Gone(url)", "first(url)")
    repo.edit("client.py", "class ", "def first(u): last(u)\ndef last(u): raise Gone(u)\nclass ")
    assert repo.project.get("raise").state == "ok"
    repo.edit("client.py", "raise Gone(u)", "pass")
    assert repo.project.get("raise").state == "stale"


SEND = "def send(path):\n    if not path:\n        raise ValueError('no name')\n    emit(path)\n"
LEVEL = """const RANGES = ['SDR', 'PQ']
function isRange(value) { return RANGES.indexOf(value) > -1 }
class Level {
  rate: number
  constructor(data) { this.rate = isRange(data.range) ? data.bandwidth : data.average }
}
"""
PRETTY = """class Pretty:
    def __str__(self):
        return wrap(self.paint(self.thing), self.margin, self.indent)
"""


@pytest.mark.parametrize(
    ("path", "others", "before", "after", "claim"),
    [
        pytest.param(
            "a.py",
            "def root(app):\n    if not app.loader:\n        raise ValueError(app.spec)\n"
            "def prepare(app):\n    return merge(app.config, app.environ, root(app))\n"
            "def serve(path):\n    emit(path, prepare(current))\n",
            SEND,
            "def send(path):\n    serve(path)\n",
            "`send` raises `ValueError`",
            id="the same error, far behind a new call",
        ),
        pytest.param(
            "a.ts",
            LEVEL,
            "function send(level) { return banned.indexOf(level) > -1 }",
            "function send(level: Level) { return banned.has(level.rate) }",
            "`send` calls `banned.indexOf`",
            id="a common method, where a field gets its value",
        ),
        pytest.param(
            "a.py",
            PRETTY,
            "def send(node):\n    return paint(node)\n",
            "def send(node):\n    return Pretty(node)\n",
            "`send` calls `paint`",
            id="a special method of a class that is now used",
        ),
        pytest.param(
            "a.ts",
            "",
            "let log = []\nfunction send() { flush(log, blankLog()) }",
            "let log = blankLog()\nfunction send() { flush(log) }",
            "`send` calls `blankLog`",
            id="the first value of a variable that was in use already",
        ),
        pytest.param(
            "a.ts",
            "",
            "function pack(x) { return x }\nfunction post(x) { pack(x) }\n"
            "function send(x) { post(toBuffer(x)) }",
            "function pack(x) { return layout.encode(header, toBuffer(x.signature), x.keys) }\n"
            "function post(x) { pack(x) }\nfunction send(x) { post(x) }",
            "`send` calls `toBuffer`",
            id="other code that an old helper leads to",
        ),
    ],
)
def test_code_that_was_not_extracted_keeps_no_pin_alive(repo, path, others, before, after, claim):
    repo.write(path, others + before)
    memory = repo.remember(claim, f"symbol:{path}::send")
    repo.write(path, others + after)
    assert repo.check(memory).reason_code == "pin-lost"


@pytest.mark.parametrize(
    "after",
    [
        "class Job:\n    def __init__(self, path):\n        if not path:\n"
        "            raise ValueError('no name')\ndef send(path):\n    emit(Job(path))\n",
        "def vet(name):\n    if not name:\n        raise ValueError('no name')\n"
        "def emit(path):\n    vet(path)\n    socket.write(header, path)\n"
        "def send(path):\n    emit(path)\n",
    ],
)
def test_extracting_into_a_constructor_or_behind_an_old_helper_hides_nothing(repo, after):
    repo.write("a.py", f"def emit(path):\n    socket.write(header, path)\n{SEND}")
    memory = repo.remember("`send` raises `ValueError`", "symbol:a.py::send")
    repo.write("a.py", after)
    assert ending(repo, memory) == "edited"
