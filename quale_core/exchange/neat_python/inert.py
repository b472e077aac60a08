"""Reading a pickle as data: names stay text, and a call or an instance becomes a record of what was asked for.

`pickle.Unpickler` will not do even with `find_class` overridden: a few bytes make it reserve gigabytes, or hash a
tuple nested so deeply that the process dies. Here nothing but short text is hashed, and nothing recurses.
"""

import pickletools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from quale_core.errors import QualeError
from quale_core.genome.genome import MAX_CONNECTIONS, MAX_NODES

# Room for the largest genome in the wordiest protocol.
MOST_STEPS = 40 * (MAX_NODES + MAX_CONNECTIONS)
MOST_KEPT = 13 * (MAX_NODES + MAX_CONNECTIONS)
MOST_PENDING = 20_000
_LONGEST_KEY = 100

_LITERALS = frozenset(
    opcode.name
    for opcode in pickletools.opcodes
    if any(kind in opcode.name for kind in ("INT", "FLOAT", "STRING", "UNICODE", "BYTE"))
) | {"LONG", "LONG1", "LONG4", "NONE"}
_FLAGS = {"NEWTRUE": True, "NEWFALSE": False}
_TUPLES = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}


@dataclass(slots=True, eq=False, repr=False)
class Record:
    """A class or a function by its name, or what calling it with `arguments` would have made."""

    name: str
    arguments: list[Any] | None = None
    state: Any = None


def read_pickles(content: bytes, check_name: Callable[[str], None]) -> list[Any]:
    """Every pickle in the content. Tuples and sets become lists, and a key that is not text becomes a serial number."""
    stream, machine, results, end = BytesIO(content), _Machine(check_name), [], len(content.rstrip())
    try:
        while stream.tell() < end:
            results.append(machine.run(pickletools.genops(stream)))
    except QualeError:
        raise
    except ValueError, LookupError, TypeError, AttributeError:
        fault = "ends too early" if stream.tell() >= len(content) else f"is damaged near byte {stream.tell():,}"
        raise QualeError(f"the pickle {fault}. Save or copy it again.") from None
    return results


class _Machine:
    def __init__(self, check_name: Callable[[str], None]) -> None:
        self._check_name = check_name
        self._stack: list[Any] = []
        self._marks: list[int] = []
        self._steps = self._containers = 0

    def run(self, operations: Iterable[tuple[pickletools.OpcodeInfo, Any, Any]]) -> Any:
        stack, marks = self._stack, self._marks
        memo: dict[int, Any] = {}
        for opcode, argument, _ in operations:
            code = opcode.name
            self._steps += 1
            if (
                self._steps > MOST_STEPS
                or self._containers + len(memo) > MOST_KEPT
                or len(stack) + len(marks) > MOST_PENDING
            ):
                raise QualeError("the pickle holds more than any genome within the limits. Pickle one genome alone.")
            if code in _LITERALS:
                stack.append(argument)
            elif code in ("BINGET", "LONG_BINGET", "GET"):
                stack.append(memo[argument])
            elif code == "MEMOIZE":
                memo[len(memo)] = stack[-1]
            elif code in ("BINPUT", "LONG_BINPUT", "PUT") and 0 <= argument <= MOST_STEPS:
                memo[argument] = stack[-1]
            elif code == "MARK":
                marks.append(len(stack))
            elif code in _FLAGS:
                stack.append(_FLAGS[code])
            elif not self._fill(code):
                stack.append(self._make(code, argument))
                self._containers += 1
        [result] = self._take(len(stack))
        return result

    def _fill(self, code: str) -> bool:
        """Carry out an operation that makes nothing new, if this is one."""
        if code == "BUILD":
            state = self._stack.pop()
            self._stack[-1].state = state
        elif code in ("SETITEM", "SETITEMS"):
            items = self._take(2) if code == "SETITEM" else self._marked()
            _enter(self._stack[-1], items)
        elif code in ("APPEND", "APPENDS", "ADDITEMS"):
            items = self._take(1) if code == "APPEND" else self._marked()
            list.extend(self._stack[-1], items)
        else:
            return code in ("PROTO", "FRAME", "STOP")
        return True

    def _make(self, code: str, argument: Any) -> Any:
        if code in _TUPLES:
            return self._take(_TUPLES[code])
        if code in ("EMPTY_LIST", "EMPTY_SET"):
            return []
        if code in ("TUPLE", "LIST", "FROZENSET"):
            return self._marked()
        if code in ("EMPTY_DICT", "DICT"):
            return _enter({}, self._marked() if code == "DICT" else [])
        if code in ("GLOBAL", "STACK_GLOBAL", "INST"):
            name = ".".join(self._take(2) if code == "STACK_GLOBAL" else argument.split(" "))
            self._check_name(name)
            return Record(name, self._marked() if code == "INST" else None)
        if code in ("REDUCE", "NEWOBJ"):
            callee, arguments = self._take(2)
            if not isinstance(arguments, list):
                raise TypeError
            # Before protocol 2, an instance is made by a helper that is given its class.
            return Record((arguments[0] if callee.name.endswith("._reconstructor") else callee).name, arguments)
        raise ValueError

    def _take(self, count: int) -> list[Any]:
        if not 0 <= count <= len(self._stack):
            raise IndexError
        first = len(self._stack) - count
        items = self._stack[first:]
        del self._stack[first:]
        return items

    def _marked(self) -> list[Any]:
        return self._take(len(self._stack) - self._marks.pop())


def _enter(table: Any, items: list[Any]) -> Any:
    for key, value in zip(items[::2], items[1::2], strict=True):
        dict.__setitem__(table, key if isinstance(key, str) and len(key) <= _LONGEST_KEY else len(table), value)
    return table
