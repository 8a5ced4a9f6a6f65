"""Each case is source, a claim about it, an edit, and the verdict."""

import pytest

CLIENT = """
from errors import Busy, Gone
from limits import MAX_BYTES

RETRIES = 3


class Client(Base):
    scheme = "https"

    @cached
    def fetch(self, url, timeout=30, verify=True, pause=30):
        if not url:
            raise Gone(f"no url after {RETRIES} tries")
        headers = {"Accept": "text/plain"}
        warnings.warn("slow")
        body = download(url, limit=MAX_BYTES, chunk=1_000, delay=2000, share=0.25)
        return decode(body)
"""
FETCH = "symbol:client.py::Client.fetch"


@pytest.fixture
def client(repo):
    repo.write("client.py", CLIENT)
    repo.write("limits.py", "MAX_BYTES = 4096\n")
    return repo


@pytest.mark.parametrize(
    ("claim", "old", "new", "suggestion"),
    [
        ("`fetch` reads 1,000 at a time", "1_000", "2500", "`fetch` reads 2,500 at a time"),
        ("timeout defaults to 30", "timeout=30", "timeout=45", "timeout defaults to 45"),
        (
            "fetch(verify=True) is the default",
            "=True",
            "=False",
            "fetch(verify=False) is the default",
        ),
        ("It asks for 'text/plain'", "text/plain", "text/html", "It asks for 'text/html'"),
        ("每次读取1000字节", "1_000", "2500", "每次读取2500字节"),
        ("It waits 2 seconds", "2000", "5000", "It waits 5 seconds"),
        ("It takes a 25% share", "0.25", "0.5", "It takes a 50% share"),
        ("It tries three times", "RETRIES = 3", "RETRIES = 5", "It tries 5 times"),
        ("An empty url raises Gone", "raise Gone", "raise Busy", "An empty url raises Busy"),
        ("`fetch` is `@cached`", "@cached", "@traced", "`fetch` is `@traced`"),
        ("fetch relies on download", "download(", "pull(", "fetch relies on pull"),
        ("Pass `verify` to skip TLS", "verify=", "check=", "Pass `check` to skip TLS"),
        ("verify is on by default", "=True", "=False", "verify is off by default"),
        ("`fetch` calls `decode`", "decode(body)", "body", None),
        ("A slow fetch only warns", 'warnings.warn("slow")', "raise Busy()", None),
        ("`fetch` never sleeps", "return", "sleep()\n        return", None),
        ("The url may not be empty", "self, url", "self", None),
        ("`fetch` waits 2 seconds", "2000", "5 * 1000", "`fetch` waits 5 seconds"),
        ("It sends the `Accept` header", '{"Accept": "text/plain"}', "{}", None),
    ],
)
def test_a_lost_pin_breaks_the_memory_and_its_successor_is_suggested(
    client, claim, old, new, suggestion
):
    memory = client.remember(claim, FETCH)
    client.edit("client.py", old, new)
    verdict = client.check(memory)
    assert (verdict.reason_code, verdict.suggestion) == ("pin-lost", suggestion)
    assert verdict.claim == claim


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        ("timeout defaults to 30", "pause=30", "pause=60"),
        ("`fetch` reads 1000 at a time", "chunk=1_000", "size=0x3E8"),
        ("`fetch` returns the body of the page", "decode(body)", "decode(body).strip()"),
        ("The headers are fixed", "headers =", "fixed = headers ="),
        ("It raises Gone, not Busy", "tries", "attempts"),
        ("`fetch` calls `decode`", "decode(body)", "map(decode, body)"),
        ("`fetch` reads 1000 at a time", "1_000", "10 * 100"),
        ("With no proxy it connects directly", "return", "proxy()\n        return"),
        ("It returns None for a redirect", "return", "redirect()\n        return"),
        ("`fetch` never sleeps", "return", "log('will not sleep')\n        return"),
        ("`fetch` never takes more than 30 seconds", "return", "seconds = 1\n        return"),
        ("A slow fetch only warns", "warnings.warn", "log.warning"),
        ("`fetch` makes one attempt", "return", "again()\n        return"),
    ],
)
def test_an_edit_elsewhere_in_the_declaration_only_flags_it(client, claim, old, new):
    memory = client.remember(claim, FETCH)
    client.edit("client.py", old, new)
    verdict = client.check(memory)
    assert (verdict.state, verdict.edited) == ("ok", True)


def test_a_value_is_not_kept_alive_by_the_same_value_in_another_place(repo):
    repo.write("a.py", "def total(discount):\n    expire(days=30)\n    return min(discount, 30)\n")
    memory = repo.remember("The discount is 30 at most", "symbol:a.py::total")
    repo.edit("a.py", "days=30", "days=60")
    assert repo.check(memory).state == "ok"
    repo.edit("a.py", "days=60", "days=30")
    repo.edit("a.py", "discount, 30", "discount, 50")
    assert repo.check(memory).reason == "was 30, now 50"


def test_a_class_pins_its_bases_and_a_field_its_value(client):
    base = client.remember("Client extends Base", "symbol:client.py::Client")
    scheme = client.remember("The scheme is https", "symbol:client.py::Client.scheme")
    client.edit("client.py", "Client(Base)", "Client(Session)")
    client.edit("client.py", '"https"', '"http"')
    assert client.check(base).suggestion == "Client extends Session"
    assert client.check(scheme).reason == 'scheme was "https", now "http"'


def test_what_slides_into_a_deleted_names_place_is_not_its_successor(client):
    client.edit("client.py", "Client(Base)", "Client(Base, Logged)")
    memory = client.remember("Client extends Base", "symbol:client.py::Client")
    client.edit("client.py", "Base, Logged", "Logged")
    verdict = client.check(memory)
    assert (verdict.reason, verdict.suggestion) == ("Client no longer inherits from Base", None)


def test_a_base_that_became_indirect_still_holds(client):
    memory = client.remember("Client extends Base", "symbol:client.py::Client")
    client.edit("client.py", "class Client(Base)", "class Pool(Base): ...\nclass Client(Pool)")
    assert client.check(memory).state == "ok"


def test_a_change_to_an_imported_constant_is_blamed_on_the_constant(client):
    memory = client.remember("`fetch` reads 4096 bytes at most", FETCH)
    assert memory.anchors[0].pins == ("literal 4096 from MAX_BYTES",)
    client.write("limits.py", "MAX_BYTES = 8192\n")
    verdict = client.check(memory)
    assert verdict.reason == "MAX_BYTES was 4096, now 8192"
    assert verdict.anchors[0].blame.path == "limits.py"


def test_a_constant_that_is_rebound_is_looked_up_again(client):
    memory = client.remember("`fetch` reads 4096 bytes at most", FETCH)
    client.edit("client.py", "RETRIES = 3", "RETRIES = 3\nMAX_BYTES = 512")
    assert client.check(memory).reason == "MAX_BYTES was 4096, now 512"


def test_a_pin_that_the_bound_cuts_off_is_not_lost(repo):
    steps = "".join(f"def step{n}(): ...\n" for n in range(70))
    code = "def flags(): return 'HttpOnly'\ndef send(): return flags()\ndef login(): send()\n"
    repo.write("a.py", steps + code)
    memory = repo.remember("The cookie is `HttpOnly`", "symbol:a.py::login")
    assert memory.anchors[0].pins == ('literal "HttpOnly" from flags',)
    calls = "; ".join(f"step{n}()" for n in range(70))
    repo.edit("a.py", "login(): ", f"login(): {calls}; ")
    assert (repo.check(memory).state, repo.check(memory).edited) == ("ok", True)
    repo.edit("a.py", "HttpOnly", "Secure")
    assert repo.check(memory).state == "stale"


def test_a_constant_that_is_a_product_is_pinned_by_its_value(client):
    client.write("limits.py", "MAX_BYTES = 4 * 1024\n")
    memory = client.remember("`fetch` reads 4096 bytes at most", FETCH)
    client.write("limits.py", "MAX_BYTES = 8 * 1024\n")
    assert client.check(memory).suggestion == "`fetch` reads 8192 bytes at most"


@pytest.mark.parametrize(("anchor", "constant"), [("a.c::f", "MAX"), ("a.py::f", "L.MAX")])
def test_a_header_and_an_enum_supply_constants(repo, anchor, constant):
    repo.write("a.h", "#define MAX 30\n")
    repo.write("a.c", '#include "a.h"\nint f(int x) { return min(x, MAX); }\n')
    repo.write("a.py", "class L(Enum):\n    MAX = 30\ndef f(x):\n    return min(x, L.MAX.value)\n")
    (evidence,) = repo.remember("`f` caps at 30", f"symbol:{anchor}").anchors
    assert evidence.pins == (f"literal 30 from {constant}",)


def test_a_version_is_pinned_as_exactly_as_the_claim_gives_it(repo):
    repo.write("pyproject.toml", '[project]\nrequires-python = ">=3.11.2"\n')
    anchor = "symbol:pyproject.toml::project.requires-python"
    memory = repo.remember("We need Python 3.11 or later", anchor)
    repo.edit("pyproject.toml", "3.11.2", "3.11.9")
    assert repo.check(memory).state == "ok"
    repo.edit("pyproject.toml", "3.11.9", "3.12.1")
    verdict = repo.check(memory)
    assert (verdict.reason, verdict.suggestion) == (
        "was 3.11, now 3.12",
        "We need Python 3.12 or later",
    )


def test_a_constant_that_changes_around_the_value_is_an_edit(client):
    memory = client.remember("`fetch` reads 4096 bytes at most", FETCH)
    client.write("limits.py", "MAX_BYTES = 4096 * scale\n")
    assert not client.check(memory).is_verified


def test_extracting_a_constant_breaks_nothing_until_the_constant_changes(client):
    memory = client.remember("timeout defaults to 30", FETCH)
    client.edit("client.py", "timeout=30", "timeout=PATIENCE")
    client.edit("client.py", "RETRIES = 3", "RETRIES = 3\nPATIENCE = 30")
    assert client.check(memory).state == "ok"
    client.edit("client.py", "PATIENCE = 30", "PATIENCE = 90")
    assert client.check(memory).reason == "the default of timeout was 30, now 90"


def test_extracting_a_helper_breaks_nothing(repo):
    repo.write(
        "a.py", "def save(name):\n    if not name:\n        raise Empty()\n    write(name)\n"
    )
    memory = repo.remember("`save` raises `Empty` for no name", "symbol:a.py::save")
    repo.write(
        "a.py", "def vet(n):\n    raise Empty()\ndef save(name):\n    vet(name)\n    write(name)\n"
    )
    assert repo.check(memory).state == "ok"


def test_a_class_that_the_claim_spells_out_is_pinned(repo):
    repo.write("a.py", "def parse(text):\n    return strict(text) or LegacySpecifier(text)\n")
    memory = repo.remember("Bad clauses become legacy specifiers", "symbol:a.py::parse")
    assert memory.anchors[0].pins == ("call LegacySpecifier",)


def test_an_algorithm_is_pinned_in_the_codes_spelling(repo):
    repo.write("a.py", "def etag(body):\n    return hashlib.sha1(body).hexdigest()\n")
    assert repo.remember("ETags are SHA-1 digests", "symbol:a.py::etag").anchors[0].pins == (
        "call sha1",
    )


def test_remember_and_get_warn_of_a_claim_in_which_nothing_is_pinned(client):
    memory = client.remember("`fetch` is easy to get wrong", FETCH)
    assert memory.warnings[0].startswith("nothing in the claim could be pinned")
    assert client.check(memory).warnings == memory.warnings


def test_a_claim_that_fits_draws_no_warning(client):
    assert client.remember("timeout defaults to 30, not 60", FETCH).warnings == ()
