"""What is outside the kernels' subset is refused by both compilers, with its line and cause."""

import pytest

from pacini.compiler.kernels.subset import SubsetError
from pacini.compiler.kernels.thumb import link
from pacini.compiler.kernels.viper import viper_source
from support import programs

BEFORE = """
import math
from json import loads
HALF, YES, TABLE = 0.5, True, (1, 2)
def fill(w: Words, x: int) -> None:
    w[0] = x
def back(x: int) -> int:
    return x
"""
PLAIN = "def f(x: int, w: Words, h: Shorts) -> int:"


def assert_refused(source, cause, folder):
    """At the line that is marked with `# <`."""
    module = programs.module_from(BEFORE + source, folder)
    lines = (programs.HEAD + BEFORE + source).splitlines()
    (line,) = (number for number, text in enumerate(lines, 1) if text.endswith("# <"))
    for compiler in (lambda: link.linked(module), lambda: viper_source(module, 32)):
        with pytest.raises(SubsetError) as refusal:
            compiler()
        assert str(refusal.value).startswith(f"made.f, line {line}: ")
        assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("x, y = 1, 2", "`(1, 2)` is not an expression"),
        ("x, y = x", "not one variable"),
        ("math.tau = x", "not one variable"),
        ("y: int = 1", "not a statement"),
        ("assert x", "not a statement"),
        ("x + 1", "not a statement"),
        ("global LOW", "not a statement"),
        ("def inner(): return 1", "not a statement"),
        ("x = (y := 1)", "not an expression"),
        ("x = w[1:2]", "not an expression"),
        ("x = ~x", "not an expression"),
        ("x = 1 if not x else 0", "not an expression"),
        ("x = -x", "write 0 - x"),
        ("x = x % 3", "operator other than"),
        ("x /= 3", "operator other than"),
        ("x = 1 / 2", "operator other than"),
        ("x = x < 3", "only be a condition"),
        ("x = x or 3", "only be a condition"),
        ("if 0 < x < 3: x = 1", "compare two numbers"),
        ("if x in w: x = 1", "compare two numbers"),
        ("x = 1.5", "integer constant"),
        ("x = HALF", "`HALF` is neither"),
        ("x = YES", "integer constant"),
        ("x = math.pi", "`math.pi` is neither"),
        ("x = w.itemsize", "`w.itemsize` is neither"),
        ("x = unheard_of", "`unheard_of` is neither"),
        ("x = TABLE[x]", "`TABLE` is not an array"),
        ("x = x[0]", "`x` is not an array"),
        ("x = w", "`w` is an array"),
        ("w = x", "`w` is an array"),
        ("x = w[-1]", "negative index"),
        ("h[0] >>= 1", "sign"),
        ("w[0] //= 3", "sign"),
        ("x = x << 31", "shift by 0 to 30"),
        ("x >>= -1", "shift by 0 to 30"),
        ("x = x // 0", "positive"),
        ("x = x // LOW", "positive"),
        ("x = x & (1 << 30) - 1", "within +-2^30"),
        ("x = abs(x)", "`abs` is not a kernel"),
        ("x = loads(x)", "`loads` is not a kernel"),
        ("back = back(x)", "`back` is not a kernel"),
        ("x = back(x, x)", "must give 1 arguments"),
        ("x = back(x=x)", "no keywords"),
        ("x = back(w)", "`w` is an array"),
        ("fill(h, x)", "made.fill, which takes Words"),
        ("x = fill(w, x)", "returns no number"),
        ("x = f(x, w, h)", "recursive"),
        ("return", "does not match `-> int`"),
        ("for i in w: x += i", "through a range()"),
        ("for w[0] in range(3): x += 1", "through a range()"),
        ("for i in range(): x += i", "one to three"),
        ("for i in range(0, 9, x): x += i", "constant step"),
        ("for i in range(0, 9, 0): x += i", "constant step"),
        ("for i in range(back(x), w[0]): x += i", "the stop before the start"),
        ("y += 1", "`y` may be read before"),
        ("if x: y = 1\nx = y", "`y` may be read before"),
        ("for i in range(x): x += 1\nx = i", "`i` may be read before"),
        ("for x in range(3): w[0] += 1\nw[1] = x", "after its `for` loop"),
        ("while w[0]:\n    for x in range(x): w[0] -= 1", "after its `for` loop"),
        ("while x:\n    continue", "not a statement"),
        ("while x:\n    if x > 1: break\n    x = y = y - 1", "`y` may be read before"),
    ],
)
def test_a_body(lines, cause, tmp_path):
    body = [*f"{lines}  # <".splitlines(), "return x"]
    assert_refused("\n".join(programs.indented(PLAIN, body)), cause, tmp_path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (f"def f({': int, '.join('abcdefgh')}: int) -> int: return h  # <", "more than 7"),
        ("def f(x) -> int: return x  # <", "int, Words or Shorts"),
        ("def f(x: float) -> int: return x  # <", "int, Words or Shorts"),
        ("def f(x: int): return x  # <", "return int or None"),
        ("def f(x: int = 1) -> int: return x  # <", "no defaults"),
        ("def f(*x: int) -> int: return 1  # <", "plain parameters"),
        ("def f(int: int) -> int: return 1  # <", "hides int"),
        ("def f(x: int) -> None: return x  # <", "does not match `-> None`"),
        ("def f(x: int) -> int:  # <\n    if x: return 1", "may reach its end"),
        ("def f(x: int) -> int:  # <\n    while x: return 1", "may reach its end"),
        ("def f(x: int) -> None:\n    while x: x = 0  # <\n    else: x = 1", "has an `else`"),
        ("def f() -> None:\n    for i in range(3): x = i  # <\n    else: x = 1", "has an `else`"),
        ("@staticmethod\ndef f(x: int) -> int: return x  # <", "decorator"),
        ("def f() -> int: return g()  # <\ndef g() -> int: return f()", "recursive"),
    ],
)
def test_a_definition(source, cause, tmp_path):
    assert_refused(source, cause, tmp_path)


def test_a_function_with_too_many_variables_for_thumb_instructions(tmp_path):
    body = [f"v{n} = 1" for n in range(130)]
    module = programs.module_from(
        "\n".join(programs.indented(PLAIN, [*body, "return x"])), tmp_path
    )
    with pytest.raises(SubsetError, match=r"made.f, line \d+: it is too large"):
        link.linked(module)
