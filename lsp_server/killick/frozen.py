"""Frozen dataclasses that cost nothing to declare.

Importing `dataclasses` and having it write each class's methods would take a third of a hook's
time. These classes share one set of methods, and `dataclasses` still takes them for its own.
"""

from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar, dataclass_transform

__all__ = ["Frozen", "as_dict", "replace", "restored"]


class _AsDataclass:
    """An attribute by which `dataclasses` or `inspect` knows a class. It comes from a real one."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> object:
        return _twin_of(owner)[self._name]


@dataclass_transform(frozen_default=True)
class Frozen:
    """An instance holds only the fields that it was given. The defaults stay on its class."""

    _types: ClassVar[dict[str, object]] = {}
    _compared: ClassVar[tuple[str, ...]] = ()
    _names: ClassVar[frozenset[str]]
    _required: ClassVar[frozenset[str]]
    _identity: ClassVar[Any]
    _validates: ClassVar[bool]

    def __init_subclass__(cls, ignoring: tuple[str, ...] = ()) -> None:
        """Comparing, hashing and printing leave out the fields in `ignoring`."""
        cls._types = cls._types | cls.__annotations__
        cls._compared += tuple(name for name in cls.__annotations__ if name not in ignoring)
        cls._names = frozenset(cls._types)
        cls._required = frozenset(name for name in cls._types if not hasattr(cls, name))
        cls._identity = attrgetter(*cls._compared)
        cls._validates = hasattr(cls, "__post_init__")
        type.__setattr__(cls, "__match_args__", tuple(cls._types))

    def __eq__(self, other: object) -> bool:
        if other is self:
            return True
        return type(other) is type(self) and self._identity(self) == self._identity(other)

    def __hash__(self) -> int:
        return hash(self._identity(self))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._compared)
        return f"{type(self).__qualname__}({shown})"

    # Type checkers work these out for each class.
    if not TYPE_CHECKING:
        __dataclass_fields__ = _AsDataclass()
        __dataclass_params__ = _AsDataclass()
        __signature__ = _AsDataclass()

        def __init__(self, /, *values: object, **named: object) -> None:
            given = self.__dict__
            if values:
                given.update(zip(self._types, values))  # noqa: B905
            given.update(named)
            is_each_once = len(given) == len(values) + len(named)
            is_whole = len(values) >= len(self._required) or self._required.issubset(given)
            if not (is_each_once and is_whole and self._names.issuperset(named)):
                type(self).__signature__.bind(*values, **named)  # It raises, and names the cause.
            if self._validates:
                self.__post_init__()

        def __setattr__(self, name: str, value: object = None) -> NoReturn:
            from dataclasses import FrozenInstanceError

            raise FrozenInstanceError(f"cannot change the field {name!r}")

        __delattr__ = __setattr__


_Record = TypeVar("_Record", bound=Frozen)


def as_dict(record: Frozen) -> dict[str, Any]:
    """Unlike `dataclasses.asdict`, it leaves the values as they are."""
    return {name: getattr(record, name) for name in record._types}


def restored(kind: type[_Record], fields: dict[str, Any]) -> _Record:
    """From the `vars` of one that was sound, so they are not checked again."""
    record = object.__new__(kind)
    object.__setattr__(record, "__dict__", fields)
    return record


if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(record: Frozen, /, **changes: object) -> Frozen:
        if not record._names.issuperset(changes):
            raise TypeError(f"{type(record).__name__} lacks one of {', '.join(changes)}")
        changed = restored(type(record), record.__dict__ | changes)
        if changed._validates:
            changed.__post_init__()
        return changed


@cache
def _twin_of(kind: type[Frozen]) -> dict[str, object]:
    import dataclasses
    import inspect

    def field(name: str) -> Any:
        default = getattr(kind, name, dataclasses.MISSING)
        how: Any = {"default_factory": dict} if default == {} else {"default": default}
        return dataclasses.field(**how, compare=name in kind._compared)

    fields = [(name, annotation, field(name)) for name, annotation in kind._types.items()]
    twin = dataclasses.make_dataclass(kind.__name__, fields, frozen=True)
    return {**vars(twin), "__signature__": inspect.signature(twin)}
