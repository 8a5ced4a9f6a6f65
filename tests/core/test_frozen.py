"""Results are frozen dataclasses, to all that a program can do with one."""

import copy
import dataclasses
import inspect
import pickle

import pytest

from killick import KillickError, Link, Memory, frozen
from killick.memory.note import Note


def test_the_standard_functions_take_a_verdict(cap):
    changed = dataclasses.replace(cap, state="stale")
    assert (changed.state, cap.state, changed.memory) == ("stale", "ok", cap.memory)
    assert frozen.replace(cap, state="stale") == changed != cap
    assert dataclasses.is_dataclass(cap)
    assert [each.name for each in dataclasses.fields(cap)][:3] == ["memory", "state", "anchors"]
    assert dataclasses.asdict(cap)["memory"]["kind"] == "fact"
    assert pickle.loads(pickle.dumps(cap)) == copy.deepcopy(cap) == cap


def test_a_default_equals_the_same_value_given():
    plain, spelled_out = Memory("a", "b"), Memory("a", claim="b", status="active", lines={"id": 1})
    assert {plain} == {spelled_out}
    assert repr(plain) == repr(spelled_out)
    assert frozen.as_dict(plain)["status"] == "active"


def test_a_field_cannot_be_changed_or_deleted(cap):
    with pytest.raises(dataclasses.FrozenInstanceError):
        cap.state = "stale"
    with pytest.raises(dataclasses.FrozenInstanceError):
        del cap.state


@pytest.mark.parametrize(
    ("values", "named", "cause"),
    [
        (["a"], {}, "missing a required argument: 'claim'"),
        (["a", "b"], {"id": "c"}, "multiple values for argument 'id'"),
        (["a", "b"], {"colour": "red"}, "unexpected keyword argument 'colour'"),
        (["a"] * 99, {}, "too many positional arguments"),
    ],
)
def test_wrong_arguments_are_named(values, named, cause):
    with pytest.raises(TypeError, match=cause):
        Memory(*values, **named)


def test_a_class_shows_its_fields_to_help_and_to_match():
    assert list(inspect.signature(Link).parameters) == ["subject", "type", "target", "memory"]
    match Link("Cart", "has", "total", "a1"):
        case Link(subject, "has"):
            assert subject == "Cart"
        case _:
            pytest.fail("it did not match")


def test_a_record_that_validates_itself_does_so_when_it_is_changed_too():
    with pytest.raises(KillickError, match="confidence"):
        Note("Prices are in cents", confidence=2)
    with pytest.raises(KillickError, match="confidence"):
        frozen.replace(Note("Prices are in cents"), confidence=2)
