"""How much memory an episode or a shared value takes, as a server counts it."""

import gc
import sys
from types import BuiltinFunctionType, FunctionType, ModuleType

# The program itself, which no episode adds to.
_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)
_PLAIN = frozenset({str, bytes, int, float, tuple, list, dict, set, frozenset})


def reports_memory(value: object) -> bool:
    """Whether it has a method `memory_bytes()`, which must be quick enough to ask at each step."""
    return hasattr(type(value), "memory_bytes")


def memory_of(*values: object) -> int:
    """The bytes of these objects and of all that they refer to, each counted once.

    An object that reports its memory is taken at its word, and is not looked into. That is the
    only way to count memory outside Python, such as an open database's. The rest takes about
    0.3 microseconds an object.
    """
    if len(values) == 1 and reports_memory(values[0]):  # a server asks this at each heavy step
        return int(values[0].memory_bytes())  # type: ignore[attr-defined]
    total = 0
    seen: set[int] = set()
    level = list(values)
    while level:
        new = {id(each): each for each in level if id(each) not in seen}
        seen.update(new)
        opened = [each for each in new.values() if type(each) in _PLAIN]
        if len(opened) < len(new):
            for each in new.values():
                if reports_memory(each):
                    total += each.memory_bytes()  # type: ignore[attr-defined]
                elif type(each) not in _PLAIN and not isinstance(each, _CODE):
                    opened.append(each)
        total += sum(map(sys.getsizeof, opened))
        level = gc.get_referents(*opened)
        # The collector skips the keys of a dict that has only strings for keys.
        level += [key for each in opened if type(each) is dict for key in each]
    return total
