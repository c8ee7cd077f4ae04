"""An attribute that is worked out when first asked for."""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class locked_cached_property(Generic[Value]):
    """`functools.cached_property` with a lock for each object.

    Python 3.11's has one lock for the whole class, which would let only one column be read at a time.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        name, known = self._compute.__name__, vars(instance)
        with known.setdefault(lock := f"_{name}_lock", RLock()):
            if name not in known:
                known[name] = self._compute(instance)
        known.pop(lock, None)  # or each garbage collection would go through a dozen locks a column
        value: Value = known[name]
        return value
