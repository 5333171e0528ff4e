"""Integer loops over flat arrays: the one arithmetic that board and host share.

A kernel is a function at the top level of one of these modules. `bank_layout` explains the terms
that they share. The kernels run as they are on any Python. The host also compiles them, with numba
for itself and as viper or Thumb code for a board, so they keep to what all of those accept:

- a kernel has up to seven plain parameters, each `int`, `Words` or `Shorts`, and returns an
  `int` or None. It only indexes its arrays and passes them on;
- besides its own variables, a kernel uses only integer constants and other kernels, and never
  recurses;
- statements are assignments, `if`, `while`, `for` over a `range` with a constant step, `break`,
  `return` and calls. A loop has no `else`, and a `range` with a start has no call in it;
- operators are `+ - * // & | << >>` and `x if c else y`. Write `0 - x` for `-x`, and spell out
  `>>=` and `//=` on an array's item;
- comparisons, `and` and `or` appear only in conditions, and comparisons are not chained;
- a variable is assigned on every path that leads to a use of it. The index of a `for` loop has no
  value once its loop has ended.

The host refuses to compile a kernel that breaks one of those rules. Three more rules depend on
the values, so the tests check them on extreme signals:

- every intermediate stays within +-2^30, past which a board allocates or wraps;
- no shift is by more than 30, since processors disagree about longer ones;
- divisors are positive, and no index is negative.
"""
