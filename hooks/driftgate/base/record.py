"""`typing.NamedTuple` without its start-up cost.

The standard one compiles every annotation when a class is defined, which for our records takes a tenth of a
commit's check. The classes made here are the same named tuples, and type checkers see the standard one.
"""

from __future__ import annotations

import sys
from collections import namedtuple
from typing import TYPE_CHECKING

__all__ = ["NamedTuple"]

if TYPE_CHECKING or sys.version_info >= (3, 14):  # from 3.14 on, a class body holds its annotations in another way
    from typing import NamedTuple
else:

    class _Record(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body.get("__annotations__", {})
            defaults = [body[field] for field in fields if field in body]
            record = namedtuple(name, fields, defaults=defaults, module=body["__module__"])
            for key, value in body.items():
                if key not in fields:
                    setattr(record, key, value)
            return record

    class NamedTuple(metaclass=_Record):
        """Subclass it with annotated fields, those with defaults last."""
