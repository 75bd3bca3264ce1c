"""`typing.NamedTuple` without its start-up cost.

The standard one compiles every annotation and a constructor when a class is defined, which for our records takes a
fifth of a commit's check. These compile nothing, and type checkers see the standard class.
"""

from __future__ import annotations

import sys
from operator import itemgetter
from typing import TYPE_CHECKING

__all__ = ["NamedTuple"]

if TYPE_CHECKING or sys.version_info >= (3, 14):  # from 3.14 on, a class body holds its annotations in another way
    from typing import NamedTuple
else:

    class _Record(type):
        def __new__(cls, name, bases, body):
            fields = tuple(body.get("__annotations__", ()))
            made = {field: property(itemgetter(index)) for index, field in enumerate(fields)}
            made |= {"_fields": fields, "_defaults": {field: body[field] for field in fields if field in body}}
            return super().__new__(cls, name, bases, body | made | {"__slots__": (), "__match_args__": fields})

    class NamedTuple(tuple, metaclass=_Record):
        """Subclass it with annotated fields, those with defaults last."""

        def __new__(cls, *values, **named):
            if named or len(values) != len(cls._fields):
                values += tuple(map((cls._defaults | named).__getitem__, cls._fields[len(values) :]))
            return tuple.__new__(cls, values)

        def _replace(self, **changes):
            new = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} has no field {next(iter(changes))}")
            return new

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def __repr__(self):
            return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._asdict().items())})"
