"""Integer loops over flat arrays: the one arithmetic that board and host share.

These modules run as they are on any Python. The host also compiles them, with numba for
itself and as viper or Thumb code for a board, so they keep to what all of those accept:

- arguments and results are `int`, `Words` or `Shorts`, and there are no keywords;
- names at module level are integer constants or other kernels;
- no `abs`, `min` or `max`, `range` takes only a literal step, and divisors are positive;
- every intermediate stays within +-2^30, past which a board allocates or wraps;
- no shift is by more than 30, since processors disagree about longer ones.
"""
