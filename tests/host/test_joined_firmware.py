"""The joined firmware has every name that it uses, whatever a model leaves out."""

import ast
import builtins
import random
import symtable
from dataclasses import replace

import pytest

from pacini.classifiers import CLASSIFIERS
from pacini.compiler.firmware import joined_sources
from pacini.compiler.link import layout
from pacini.compiler.link.layout import Uses
from pacini.deploy.boards import find_board

PICO = find_board("pico").target
TARGETS = [PICO, find_board("esp32").target, replace(PICO, architecture=None)]
DRIVERS = [("lis3dh",), ("i2s", "mpu6050"), ("own",), ("lsm6ds_waking",), ("polled",)]
FLAGS = [name for name, default in Uses._field_defaults.items() if default is False]
# What MicroPython's compiler knows without an import.
BUILT_IN = {*vars(builtins), "micropython", "const", "ptr8", "ptr16", "ptr32", "uint", "data"}
BUILT_IN |= {"nop", "label", "jmp", "in_", "pins", "x", "x_dec"}  # and `asm_pio`
BUILT_IN |= {"mov", "out", "pull", "wrap_target", "y", "isr", "osr", "null", "not_x"}


def chosen(seed):
    """The first uses nothing, and the second everything."""
    dice = random.Random(seed)
    flags = {name: seed > 0 and (seed == 1 or dice.random() < 0.5) for name in FLAGS}
    classifiers = tuple(CLASSIFIERS) if seed % 2 else ()
    return TARGETS[seed % 3], Uses(DRIVERS[seed % 5] * (seed > 0), classifiers, **flags)


def global_names(source):
    """Those that it defines, and those that it uses."""
    defined, used, tables = set(), set(), [top := symtable.symtable(source, "group", "exec")]
    for table in tables:
        tables += table.get_children()
        for symbol in (one for one in table.get_symbols() if table is top or one.is_global()):
            if symbol.is_assigned() or symbol.is_imported():
                defined.add(symbol.get_name())
            if symbol.is_referenced():
                used.add(symbol.get_name())
    return defined, used


@pytest.mark.parametrize("seed", range(6))
def test_no_name_is_missing(seed):
    target, uses = chosen(seed)
    groups = joined_sources(target, uses)
    names = {group: global_names(source) for group, source in groups.items()}
    absent = {module.rpartition("/")[2] for module in layout.left_out(uses)}
    absent |= {"model", "nvm", "courier", "esp32_heap", "fast_line"} | (
        set() if uses.journal else {"journal"}
    )
    absent |= set() if uses.meter else {"speed_limit"}
    for group, source in groups.items():
        defined, used = names[group]
        assert used - defined - BUILT_IN == set(), group
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom) and node.level:
                wanted = {alias.name for alias in node.names}
                if node.module in groups:
                    assert wanted <= names[node.module][0], ast.unparse(node)
                elif not wanted <= groups.keys():
                    assert absent & {*wanted, *(node.module or "").split(".")}, ast.unparse(node)


@pytest.mark.parametrize("seed", range(6))
def test_the_early_files_load_without_the_core(seed):
    files = joined_sources(*chosen(seed))
    for early in files.keys() & layout.EARLY:
        assert f"\nfrom .{layout.CORE} import" not in files[early]


@pytest.mark.parametrize("seed", range(6))
def test_a_file_that_is_let_go_holds_nothing_that_must_stay(seed):
    files = joined_sources(*chosen(seed))
    for passing in layout.PASSING:
        assert "@micropython." not in files[passing]
        assert not [name for name in files if f"\nfrom .{passing} import" in files[name]]
