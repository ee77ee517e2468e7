"""Turns a Python function into a formula's text, by calling it on symbols in place of numbers."""

import inspect
import numbers
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from sgdviz.common.errors import InputError
from sgdviz.formulas.functions import FUNCTIONS

#: A loop can double a text at every turn, so it is stopped well before it fills the memory.
_LONGEST = 10_000
#: How tightly each kind of term binds.
_COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_OPERATORS = {
    "add": (" + ", _SUM),
    "subtract": (" - ", _SUM),
    "multiply": ("*", _PRODUCT),
    "divide": ("/", _PRODUCT),
    "power": ("^", _POWER),
    "less": (" < ", _COMPARISON),
    "less_equal": (" <= ", _COMPARISON),
    "greater": (" > ", _COMPARISON),
    "greater_equal": (" >= ", _COMPARISON),
}
_CONSTANTS = {np.pi: "pi", np.e: "e"}


def _refuse(reason: str) -> NoReturn:
    raise InputError("cost", f"The cost cannot be traced into a formula: {reason}.")


class _Term(np.lib.mixins.NDArrayOperatorsMixin):
    """NumPy and Python's operators hand it their work, and it writes that down."""

    def __init__(self, text: str, binding: int = _ATOM) -> None:
        if len(text) > _LONGEST:
            _refuse("it is too long")
        self.text, self.binding = text, binding

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(np.ndim(each) for each in inputs if not isinstance(each, _Term)):
            rows = zip(*np.broadcast_arrays(*map(_boxed, inputs)), strict=True)
            return np.array([ufunc(*row) for row in rows], object)
        return _apply(ufunc.__name__, inputs)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        return _apply(function.__name__, (*inputs, *options.values()))

    def __getattr__(self, name: str) -> Callable[..., "_Term"]:
        """On an array of terms, NumPy looks for a method of each function's name."""
        if name not in FUNCTIONS:
            raise AttributeError(name)
        return lambda *others: _apply(name, (self, *others))

    def __bool__(self) -> NoReturn:
        _refuse("it uses if, and, or, min or max; use np.where, np.minimum or np.maximum")

    def __float__(self) -> NoReturn:
        _refuse("it needs a plain number, as math.sin does; use NumPy's functions, such as np.sin")

    def __getitem__(self, index: object) -> NoReturn:
        _refuse("it indexes a variable; take one argument for each, as in lambda x, y: …")

    def __iter__(self) -> Iterator[Any]:
        return self[0]


def _boxed(value: Any) -> Any:
    if not isinstance(value, _Term):
        return value
    box = np.empty((), object)
    box[()] = value
    return box


def _term(value: Any) -> _Term:
    if isinstance(value, _Term):
        return value
    if not isinstance(value, numbers.Real) or not np.isfinite(number := float(value)):
        _refuse(f"it gives {type(value).__name__} where one finite number belongs")
    text = _CONSTANTS.get(number) or repr(number).removesuffix(".0")
    return _Term(text, _SUM if text.startswith("-") else _ATOM)


def _apply(name: str, inputs: tuple[Any, ...]) -> _Term:
    terms = [_term(each) for each in inputs]
    if name in _OPERATORS:
        sign, binding = _OPERATORS[name]
        left = terms[0].within(binding + (binding in (_POWER, _COMPARISON)))
        return _Term(left + sign + terms[1].within(binding + 1), binding)
    if name == "negative":
        return _Term("-" + terms[0].within(_PRODUCT), _SUM)
    if name == "positive":
        return terms[0]
    if name not in FUNCTIONS and name != "where":
        _refuse(f"formulas have no function {name}")
    return _Term(f"{name}({', '.join(term.text for term in terms)})")


def traced(function: Callable[..., Any]) -> str:
    """A function of x, or of x and y. A list that it returns is the losses of single examples.

    >>> traced(lambda x, y: np.sin(x) + (y - 1) ** 2)
    'sin(x) + (y - 1)^2'
    """
    if isinstance(function, np.ufunc):
        count = function.nin
    else:
        arguments = inspect.signature(function).parameters.values()
        count = sum(each.default is each.empty for each in arguments)
    if count not in (1, 2):
        _refuse(f"it takes {count} arguments, and a landscape has one variable or two")
    result = function(*map(_Term, "xy"[:count]))
    if result is None:
        _refuse("it returns nothing; end it with `return` and the cost")
    is_several = isinstance(result, list | tuple | np.ndarray)
    text = "; ".join(_term(each).within(_SUM) for each in (result if is_several else [result]))
    return text if count == 1 or "y" in text.replace("hypot", "") else f"C(x, y) = {text}"
