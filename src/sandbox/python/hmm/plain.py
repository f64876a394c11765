"""Reduces what a solution returns to data whose comparisons the solution does not control."""

import builtins
from _pickle import Pickler
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString, defaultdict, deque
from fractions import Fraction
from hashlib import sha256
from types import MappingProxyType, SimpleNamespace

# The functions below keep these builtins, whatever a solution does to the shared ones.
__builtins__ = dict(vars(builtins))

# Types are known by id, since a metaclass can make a class equal to any other.
ATOMS = frozenset(map(id, (type(None), bool, int, float, complex, str, bytes, bytearray, range)))
COLLECTIONS = (list, tuple, set, frozenset, deque)
MAPPINGS = frozenset(map(id, (dict, Counter, OrderedDict, defaultdict)))
SCALARS = ((int, int.__int__), (float, float.__float__), (str, str.__str__), (bytes, lambda value: b"" + value[:]))
SET_VIEWS = (type({}.keys()), type({}.items()))
VALUE_MODULES = ("numpy", "decimal", "datetime", "array", "re")
OPERATORS = [f"__{name}__" for name in "eq ne lt le gt ge contains sub rsub abs round array_ufunc".split()]
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
ancestry, namespace, flags = (vars(type)[name].__get__ for name in ("__mro__", "__dict__", "__flags__"))


class Opaque:
    """Stands in for an object that would decide its own comparisons. It equals nothing."""

    def __init__(self, value):
        self.name = type(value).__name__

    def __repr__(self):
        return f"<{self.name} object>"


class BuiltinsOnly(Pickler):
    """Pickle walks exact builtin types at the speed of C, and asks here about any other."""

    def reducer_override(self, _):
        raise ValueError


def is_builtin(value, write=len):
    pickler = BuiltinsOnly(SimpleNamespace(write=write), 4)
    pickler.fast = True  # Without a memo, what is written depends on the value alone.
    try:
        pickler.dump(value)
        return True
    except (ValueError, RecursionError):
        return False


def digest(value):
    hashed = sha256()
    return hashed.digest() if is_builtin(value, hashed.update) else None


def plain(value, named=()):
    """`value` itself where it is plain already. Instances of the `named` classes are what the tests asked for."""
    kind = type(value)
    if id(kind) in ATOMS or is_builtin(value):
        return value
    if is_named(kind, named):
        return Opaque(value) if equals_anything(value) else value
    for base in COLLECTIONS:
        if issubclass(kind, base):
            items = reduce_all(lambda: base.__iter__(value), named)
            if items is None and (kind is base or is_inert(kind, base)):
                return value
            return base(base.__iter__(value) if items is None else items)
    if issubclass(kind, dict):
        keys, values = reduce_all(lambda: dict.keys(value), named), reduce_all(lambda: dict.values(value), named)
        if keys is values is None and (id(kind) in MAPPINGS or is_inert(kind, dict)):
            return value
        return dict(zip(keys or dict.keys(value), values or dict.values(value)))
    return reduce_object(value, kind, named)


def reduce_all(items, named):
    """The reduced items, or None if none of them changed."""
    reduced = [plain(item, named) for item in items()]
    return None if all(new is old for new, old in zip(reduced, items())) else reduced


def reduce_object(value, kind, named):
    if is_native(kind) and kind.__module__ in VALUE_MODULES:
        return plain(value.tolist(), named) if getattr(getattr(value, "dtype", None), "hasobject", False) else value
    for base, convert in SCALARS:
        if issubclass(kind, base):
            return value if is_inert(kind, base) else plain(convert(value))
    if kind is Fraction:
        return Fraction(plain(value.numerator), plain(value.denominator))
    if issubclass(kind, (UserDict, UserList, UserString)):
        return plain(value.data, named)
    if issubclass(kind, (ChainMap, MappingProxyType)):
        return plain(dict(value), named)
    if issubclass(kind, SET_VIEWS):
        return value if reduce_all(lambda: value, named) is None else Opaque(value)
    if not is_inert(kind, object):
        return Opaque(value)
    if hasattr(kind, "__next__") and is_native(kind) and not hasattr(kind, "read"):
        items = (plain(item, named) for item in value)
        items.__qualname__ = kind.__name__
        return items
    return value


def equals_anything(value):
    try:
        return bool(value == Opaque(value))
    except Exception:
        return False


def is_named(kind, named):
    return named and any(ancestor is other for ancestor in ancestry(kind) for other in named)


def is_native(kind):
    return not flags(kind) & HEAP_TYPE or flags(kind) & IMMUTABLE_TYPE


def is_inert(kind, base):
    """Whether the class leaves every comparison to `base`, as a named tuple does."""
    hooks = OPERATORS if base is object else [*OPERATORS, "__iter__", "__getitem__"]
    own = [ancestor for ancestor in ancestry(kind) if ancestor is not base and ancestor is not object]
    return not any(hook in namespace(ancestor) for ancestor in own for hook in hooks)
