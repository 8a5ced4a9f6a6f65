"""Each case is source, a claim about it, and what the code says otherwise, if anything."""

import pytest

from killick.code.disk import Disk
from killick.code.resolving.names import symbol_at
from killick.code.view import View
from killick.evidence.claims.claim import Claim
from killick.evidence.contradictions.objections import contradictions
from killick.evidence.contradictions.restating import restates
from killick.memory.record import Pin

PYTHON = """
import json
import os
from uuid import uuid4 as fresh

TTL = 5 * 60
MODE = "fast"

class Refused(ValueError): ...
class Busy(Exception): ...

def fetch(session, url, timeout=30, verify=True):
    return session.get(url, timeout=timeout, verify=verify)

def retry(job, attempts=3, delay=4):
    return [job(delay) for _ in range(attempts)]

def pull(url, retries=3):
    return [get(url) for _ in range(retries + 1)]

def push(url, retries=3):
    return put(url, Retry(total=retries))

def linger(timeout=30):
    sleep(2 * timeout)

def cap(percent):
    return min(percent, 30)

def total(price, discount):
    return price * (100 - min(discount, 30)) / 100

def rebate(price, percent):
    return price * cap(percent) - 7

def keep(cache, key):
    cache.put(key, TTL)

def parse_port(text):
    if int(text) > 65535:
        raise ValueError(text)
    return int(text)

def admit(age):
    if age < 18:
        raise Refused(age)

def look_up(table, key):
    if not key:
        raise ValueError(key)
    return table[key]

def load(text):
    if not text:
        raise Busy()
    return json.loads(text)

def salt():
    return os.urandom(8).hex()

def ticket():
    return fresh()
"""
TYPESCRIPT = """
export function poll(url: string, interval = 500) { return setInterval(() => ping(url), interval) }
export function page(n: number) { if (n < 0) throw new RangeError("negative"); return n }
export function token() { return Math.random().toString(36) }
export class Gone extends Error {}
"""
GO = """
package a

import "math/rand"

const MaxIdle = 16

func Limit(n int) int { return min(n, MaxIdle) }
func Roll() int { return rand.Intn(6) }
"""


@pytest.fixture
def against(repo):
    for path, code in {"a.py": PYTHON, "a.ts": TYPESCRIPT, "a.go": GO}.items():
        repo.write(path, code)
    view = View(Disk(repo.root))

    def find(claim, anchors):
        symbols = [symbol_at(view, f"a.{each}") for each in anchors.split()]
        return contradictions(view, Claim(claim), symbols)

    return find


@pytest.mark.parametrize(
    ("anchor", "claim", "ending"),
    [
        ("py::fetch", "`fetch` waits 60 seconds by default", "60, but the code has timeout = 30"),
        ("py::fetch", "`fetch` gives up after 60 seconds", "timeout = 30"),
        ("py::fetch", "In `fetch`, timeout defaults to 60", "timeout = 30"),
        ("py::fetch", "The default timeout is 60 seconds", "timeout = 30"),
        ("py::fetch", "`fetch` has a default timeout of 45 seconds", "timeout = 30"),
        ("py::fetch", "fetch(timeout=5) is the default", "timeout = 30"),
        ("py::fetch", "timeout defaults to None", "timeout = 30"),
        ("py::fetch", "verify is off by default", "verify = True"),
        ("py::retry", "`attempts` defaults to 4", "attempts = 3"),
        ("py::retry", "`retry` makes 10 attempts by default", "attempts = 3"),
        ("py::pull", "`pull` tries 7 times by default", "retries = 3"),
        ("py::push", "`push` tries 5 times by default", "retries = 3"),
        ("py::push", "`push` retries 4 times by default", "retries = 3"),
        ("py::linger", "`linger` waits 45 seconds by default", "timeout = 30"),
        ("py::total", "`total` never takes off more than 50 percent", "has 30"),
        ("py::total", "Discounts are capped at 50%", "has 30"),
        ("py::rebate", "`rebate` caps the percent at 50", "30"),
        ("py::keep", "`keep` caches for 10 minutes", "TTL = 300"),
        ("py::MODE", "MODE is 'safe'", 'MODE = "fast"'),
        ("py::TTL", "Entries live for 10 minutes", "TTL = 300"),
        ("py::parse_port", "`parse_port` raises `KeyError` if too high", "raises ValueError"),
        ("py::admit", "Raises Busy for a minor", "raises Refused"),
        ("py::fetch", "`fetch` uses a timeout of 60 seconds", "timeout = 30"),
        ("py::salt", "Randomness is drawn from `os.getrandom`", "the code it uses"),
        ("py::admit", "A minor raises Busy", "raises Refused"),
        ("py::salt", "Salts come from `secrets.token_hex`", "in salt or the code it uses"),
        ("py::fetch", "`fetch` calls `urlopen`", "in fetch or the code it uses"),
        ("ts::poll", "`poll` asks every 2 seconds by default", "interval = 500"),
        ("ts::page", "`page` throws a `Gone` below zero", "raises RangeError"),
        ("ts::token", "Tokens come from `crypto.randomUUID`", "the code it uses"),
        ("go::MaxIdle", "`MaxIdle` is 32", "MaxIdle = 16"),
        ("go::Limit", "`Limit` allows at most 32 connections", "MaxIdle = 16"),
        ("go::Roll", "`Roll` uses `rand.Read`", "the code it uses"),
    ],
)
def test_the_code_says_otherwise(against, anchor, claim, ending):
    (found,) = against(claim, anchor)
    assert found.message.endswith(ending)


@pytest.mark.parametrize(
    ("anchor", "claim"),
    [
        ("py::fetch", "`fetch` waits 30 seconds by default, not 60"),
        ("py::fetch", "`fetch` waits 30000 ms by default"),
        ("py::fetch", "`fetch` follows RFC 6265"),
        ("py::fetch", "`fetch` has waited this long by default since 2019"),
        ("py::fetch", "Pass `timeout=60` for slow hosts"),
        ("py::fetch", "`fetch(url, timeout=5)` gives up sooner"),
        ("py::fetch", "A timeout of 0 makes `fetch` fail at once"),
        ("py::fetch", "If timeout is 0, it fails at once"),
        ("py::fetch", "The timeout was 60 until March"),
        ("py::fetch", "In production the timeout is 60"),
        ("py::fetch", "In production, timeout is 60"),
        ("py::fetch", "timeout is 60 when the crawler calls it"),
        ("py::fetch", "The server's timeout is 60"),
        ("py::fetch", 'A missing body is ""'),
        ("py::fetch", "The crawler sets timeout to 60"),
        ("py::fetch", "`fetch` takes about 200 ms"),
        ("py::fetch", "`fetch` is called from 12 places"),
        ("py::fetch", "`fetch` returns 404 for a missing page"),
        ("py::fetch", "`fetch` follows at most 20 redirects"),
        ("py::fetch", "The gateway drops requests after 60 seconds, so `fetch` gives up sooner"),
        ("py::fetch", "Nginx times out after 60 seconds"),
        ("py::fetch", "`fetch` raises `ConnectionError` when the host is down"),
        ("py::fetch", "`fetch` never calls `urlopen`"),
        ("py::fetch", "`fetch` is called from `crawler.run`"),
        ("py::fetch", "The url comes from `settings.yaml`"),
        ("py::fetch py::parse_port", "`fetch` takes ports up to 65535"),
        ("py::retry", "`retry` waits 12 seconds at most"),
        ("py::pull", "`pull` tries 4 times by default"),
        ("py::push", "`push` tries 4 times by default"),
        ("py::linger", "`linger` waits 60 seconds by default"),
        ("py::total", "`total` charges at least 70 percent"),
        ("py::total", "`total` of 200 with a discount of 10 is 180"),
        ("py::total", "`total(80, 25)` returns 60"),
        ("py::total", "`total` returns 45 for a price of 50"),
        ("py::rebate", "`rebate` never gives more than 30 percent"),
        ("py::keep", "`keep` caches for 300 seconds"),
        ("py::keep", "`keep` caches for 5 minutes"),
        ("py::parse_port", "`parse_port` rejects 70000"),
        ("py::parse_port", "`parse_port` accepts ports below 65536"),
        ("py::parse_port", "`parse_port` raises TypeError for None"),
        ("py::parse_port", "`parse_port` raises ValueError instead of KeyError"),
        ("py::parse_port", "`parse_port` never raises KeyError"),
        ("py::admit", "`admit` raises ValueError for a minor"),
        ("py::admit", "The caller then raises Busy"),
        ("py::look_up", "`look_up` raises KeyError for an unknown key"),
        ("py::load", "`load` raises JSONDecodeError for bad input"),
        ("py::salt", "Salts come from `os.urandom` instead of `uuid.uuid4`"),
        ("py::salt", "`salt` calls `cap`"),
        ("py::ticket", "Tickets come from `uuid.uuid4`"),
        ("ts::poll", "`poll` asks every 0.5 seconds by default"),
        ("ts::page", "`page` throws an Error below zero"),
        ("go::MaxIdle", "`MaxIdle` has been the same since Go 1.12"),
        ("go::MaxIdle", "`MaxIdle` is 4 times the pool size"),
        ("go::Roll", "`Roll` returns at most 5"),
    ],
)
def test_what_has_an_innocent_reading_is_let_through(against, anchor, claim):
    assert against(claim, anchor) == []


def test_the_place_is_the_code_that_says_otherwise(repo, against):
    ((place,),) = (each.places for each in against("`keep` caches for 10 minutes", "py::keep"))
    assert repo.read(place.path).splitlines()[place.span.start.line] == "TTL = 5 * 60"


@pytest.mark.parametrize(
    ("pin", "claim", "is_restated"),
    [
        (Pin("literal", value="30"), "`total` never takes off more than 30 percent", True),
        (Pin("literal", value="30"), "The cap is still 30%", True),
        (Pin("literal", value="30"), "The cap was 30, is 50 now", False),
        (Pin("literal", value="30"), "The cap went from 30 to 50", False),
        (Pin("literal", value="30"), "The cap used to be 30", False),
        (Pin("literal", value="30"), "The cap is 50 instead of 30", False),
        (Pin("literal", value="50"), "The cap was raised to 50", True),
        (Pin("literal", value="2000"), "It waits two seconds", True),
        (Pin("default", "timeout", "30"), "timeout is 50, and it tries 30 times", False),
        (Pin("default", "verify", "True"), "verify is on by default", True),
        (Pin("default", "verify", "True"), "verify is off by default", False),
        (Pin("call", "decode"), "It relies on `decode`", True),
        (Pin("call", "decode"), "It no longer calls `decode`", False),
        (Pin("call", "decode"), "`decode` was replaced by `unpack`", False),
        (Pin("call", "sha1"), "ETags are SHA-1 digests", True),
        (Pin("raise", "Gone"), "It raises `Gone` for a host that is not listed", True),
        (Pin("decorator", "cached"), "Don't drop the @cached", True),
        (Pin("version", value="3.11"), "We need Python 3.11", True),
        (Pin("absent", "sleeps"), "It does not sleep", True),
        (Pin("absent", "sleeps"), "It sleeps between tries", False),
        (Pin("action", "warn"), "It only warns", True),
        (Pin("uses", via="a.py::TTL"), "It caches for 300 seconds", False),
    ],
)
def test_a_claim_restates_a_pin_only_while_it_asserts_it(pin, claim, is_restated):
    assert restates(Claim(claim), pin) is is_restated
