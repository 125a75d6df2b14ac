"""Points at a line of the user's own code, and boils a page from Numba down to such a line."""

import ast
import inspect
import linecache
import re
import textwrap
import traceback
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, NamedTuple

from simulator.compiler.snapshot.copier import Copier, follows
from simulator.compiler.snapshot.origins import Use, is_upcards, uses
from simulator.compiler.snapshot.read_only import NO_ASSIGNING
from simulator.core.jit import kind_of
from simulator.core.notation.errors import InputError

_PLACE = re.compile(r'File "(.+?)", line (\d+)|at (\S.*?) \((\d+)\)')
_CALL = re.compile(r">>> (.*)")
_COLOURS_AND_SUFFIXES = re.compile(r"\x1b\[[\d;]*m|_[0-9a-f]{12}\b|Failed in .*\n")
_LONGEST_REASON = 110


def place(file: str, line: int) -> str:
    """A file and a line, with the code that stands there."""
    code = linecache.getline(file, line).strip()
    in_cell = "ipykernel" in file or file.startswith("<ipython")
    return f"{'notebook cell' if in_cell else file}, line {line}" + (f" (`{code}`)" if code else "")


def own_code(policy: Any) -> list[FunctionType]:
    copier = Copier()
    copier.function(policy)
    return copier.originals


def syntax_tree(function: FunctionType) -> ast.Module:
    """With the line numbers of its file. It is empty if the source is not to be had."""
    try:
        lines, first = inspect.getsourcelines(function)
        return ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1)
    except (OSError, SyntaxError):  # It was typed at a prompt, or its file has changed.
        return ast.Module([], [])


def usage(name: str, helper: Callable[..., Any]) -> str:
    """How a helper is called, as in `value(view, card)`."""
    return f"{name}({', '.join(inspect.signature(helper).parameters)})"


def outside_uses(function: FunctionType) -> Iterator[Use]:
    for enclosed in (False, True):
        yield from uses(function, follows, enclosed=enclosed)


def definition(policy: Callable[..., Any]) -> tuple[str, int]:
    """Where a policy's `def` stands, below its decorator."""
    file, first = policy.__code__.co_filename, policy.__code__.co_firstlineno
    lines = enumerate(linecache.getlines(file)[first - 1 :], first)
    return file, next((number for number, text in lines if text.lstrip().startswith("def ")), first)


def defined_at(policy: Callable[..., Any]) -> str:
    return place(*definition(policy))


def raised_at(policy: Callable[..., Any], error: BaseException) -> str:
    """The deepest line of a policy's own code in a traceback or, failing that, its `def`."""
    own = {function.__code__ for function in own_code(policy)}
    file, line = definition(policy)
    for frame, frame_line in traceback.walk_tb(error.__traceback__):
        if frame.f_code in own:
            file, line = frame.f_code.co_filename, frame_line
    return place(file, line)


class CodeKind(NamedTuple):
    """What a user's function is, in the words that its errors need."""

    noun: str
    returns: str
    way_out: str = ""


POLICY = CodeKind("policy", "an action", "; for other Python, give it python=True")
COUNTER = CodeKind("counter", "a whole number")
FEATURE = CodeKind("feature", "a number")


class _Idiom(NamedTuple):
    """Everyday Python that Numba refuses, in words that only those who know it can act on."""

    pattern: str
    advice: str
    """It may refer to the pattern's groups."""
    is_culprit: Callable[[ast.AST], bool] = lambda _: False
    """Finds the line, where Numba names only the function."""


def _has_key(node: ast.AST) -> bool:
    return isinstance(node, ast.keyword) and node.arg == "key"


_IDIOMS = (
    _Idiom(
        r"Cannot capture the non-constant value associated with variable '(\w+)'",
        r"a lambda or inner function that uses \1 cannot be passed on, as to key=; "
        "write a for loop that keeps the best{way_out}",
        _has_key,
    ),
    _Idiom(
        r"^(min|max)\(.*\bkey=",
        r"\1() takes no key= here; write a for loop that keeps the best{way_out}",
    ),
    _Idiom(
        r"yield in a closure",
        "write a generator expression as a for loop, or as a list: sum([x for x in ...]){way_out}",
        lambda node: isinstance(node, ast.GeneratorExp),
    ),
    _Idiom(
        r"^Untyped global name '(any|all)'",
        r"write \1() as a for loop{way_out}",
    ),
    _Idiom(
        r"^Untyped global name '(\w+)'.*'mappingproxy'",
        r"\1 is a dict; make it a tuple or a NumPy array, indexed by number{way_out}",
    ),
    _Idiom(
        r"^Untyped global name '(\w+)'.*'frozenset'",
        r"\1 is a set; make it a tuple{way_out}",
    ),
    _Idiom(
        r"^Unknown attribute '(\w+)' of type u?int",
        r"a card or an action is a plain number here, with no .\1; use the game's helpers",
    ),
    _Idiom(
        r"^No conversion from none to \w+ for '\$\w*return",
        "it can end without returning anything; every path must end in a return with a value",
        lambda node: isinstance(node, ast.FunctionDef),
    ),
)


def compile_error(policy: Any, error: Exception, kind: CodeKind) -> InputError:
    own, text = own_code(policy), _COLOURS_AND_SUFFIXES.sub("", str(error)).strip()
    for function in own:
        for use in outside_uses(function):
            helper = use.values[-1]
            if isinstance(helper, FunctionType) and is_upcards(helper) and not kind_of(helper):
                return InputError(
                    f"{kind.noun} {policy.__name__}, "
                    f"{place(function.__code__.co_filename, use.line)}: "
                    f"{use.path[-1]}() does not compile; run with --no-jit while you use it"
                )
    files = {function.__code__.co_filename for function in own}
    places = [(a or b, int(m or n)) for a, m, b, n in _PLACE.findall(text)] + _being_typed(error)
    where = place(*next((each for each in places if each[0] in files), definition(policy)))
    call = _CALL.search(text)
    reason = f"{call[1]} is not possible" if call else text.partition("\n")[0]
    if reason.startswith((NO_ASSIGNING, "setitem(view", "setitem(params", "setitem(readonly")):
        reason = NO_ASSIGNING
    elif "operation: unknown" in reason:  # Numba's own slip, for which it names no line.
        reason = "the likely cause is := in a condition, so assign on a line of its own"
    elif known := next(_idioms_in(reason), None):
        idiom, reason = known
        reason = reason.format(way_out=kind.way_out)
        where = next(_culprits(own, idiom), where)
    else:
        reason = f"there is no field {text}" if isinstance(error, KeyError) else reason
        reason = (
            f"{reason[:_LONGEST_REASON].rstrip('.:')}. A {kind.noun} returns {kind.returns}, and "
            f"uses numbers, tuples, loops, NumPy and its own helpers{kind.way_out}"
        )
    return InputError(f"{kind.noun} {policy.__name__} does not compile, {where}: {reason}")


def _idioms_in(reason: str) -> Iterator[tuple[_Idiom, str]]:
    for idiom in _IDIOMS:
        if found := re.search(idiom.pattern, reason):
            yield idiom, found.expand(idiom.advice)


def _culprits(own: list[FunctionType], idiom: _Idiom) -> Iterator[str]:
    for function in own:
        for node in ast.walk(syntax_tree(function)):
            if isinstance(node, ast.expr | ast.stmt | ast.keyword) and idiom.is_culprit(node):
                yield place(function.__code__.co_filename, node.lineno)


def _being_typed(error: Exception) -> list[tuple[str, int]]:
    """An error that is not Numba's own names no line, but the frames that it passed through do."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    spots = [getattr(frame.f_locals.get("constraint"), "loc", None) for frame in reversed(frames)]
    return [(spot.filename, spot.line) for spot in spots if spot]
