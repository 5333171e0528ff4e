"""Where each field lies in a bank's one array, which lets the kernels take few arguments.

A bank is all the bands (filters) of one sensor. Samples wait on its *stage* until they make a
*batch*, which is then filtered a *block* at a time. Each band adds its power to a sum, whose index
in the array of sums is its *slot*. A band whose output is needed also writes it to a *trace*, from
which a *probe* fills further sums. `features.bank` builds the array.
"""

BLOCK = 16  # The samples of a block share one fixed-point scale.
BLOCKS = 8  # A batch has at most this many blocks.
BATCH = BLOCK * BLOCKS

# The array starts with the current block. Its first BLOCK words are the steps from each sample to
# the next, and these fields follow.
COUNT = BLOCK  # The block has this many samples. A hop's last block may be short.
SHIFT = BLOCK + 1  # Steps and levels are shifted right by this many bits, so that none overflows.
LEAST = BLOCK + 2  # A band can use this SHIFT if LEAST <= |its LEVEL| < MOST.
MOST = BLOCK + 3
TRACE_OFFSET = BLOCK + 4  # The block's output starts this far into each trace.
HALF = BLOCK + 5  # Adding this value, half of 2^SHIFT, makes the shift round to the nearest.

# Adding this bias keeps stored steps positive, because 64-bit viper loads a word without its sign.
STEP_BIAS = 6000

# The state of the whole bank comes next.
CHANNELS = BLOCK + 6
STAGED = BLOCK + 7  # This many frames wait on the stage. It is -1 until the very first frame.
HOP_LEFT = BLOCK + 8  # The current hop still lacks this many frames.
STAGE = BLOCK + 9  # The stage starts at this index.
PROBES = BLOCK + 10  # The probes' records lie from this index up to PROBES_END.
PROBES_END = BLOCK + 11
BATCH_SIZE = BLOCK + 12  # A batch has this many frames, in whole blocks. No result depends on it.

# The stage has a row for each channel: the previous batch's last sample, and then the new samples.
ROW = 1 + BATCH

# For each block of a batch, a trace holds the band's output, the sum of its squares and its shift.
TRACE_POWER = BLOCK
TRACE_SHIFT = BLOCK + 1
TRACE_SIZE = BLOCK + 2
TRACE_ROW = BLOCKS * TRACE_SIZE
UNREAD_TRACE = BLOCK + 13  # All bands whose output no probe reads share this scratch trace.

# The bands that are on are kept in a list of their records' indices. Each channel has two marks,
# where its CMB bands and its band-pass bands start in that list. A last mark ends the list.
MARKS = UNREAD_TRACE + TRACE_ROW

# Each band has a record of these fields. A CMB band (see `sweep`) has only the first four, and a
# band-pass band (see `resonate`) has all seven. LEVEL and ERROR are the state of the filter.
KEEP = 0
LEVEL = 1
TRACE = 2
SLOT = 3
CMB_SIZE = 4
GAIN = 4
PULL = 5
ERROR = 6
RESONATOR_SIZE = 7

# The coefficients of CMB bands and of band-pass bands have this many fraction bits.
KEEP_BITS = 16
RESONATOR_BITS = 13

# Each probe has a record of these fields, with TRACE and SLOT where a band has them. A probe for
# the mean and variance reads raw samples, so its TRACE is a row of the stage.
KIND = 0
ON = 1
OTHER_TRACE = 4
MEMORY = 5  # A kind of feature may keep a value here between blocks. A reset makes it zero.
PROBE_SIZE = 6
