"""Where each field lies in a network's two arrays: its state, and its weights.

A network is a chain of layers along time. Each has a short *queue* of the latest rows that it was
given. When its queue is full, it hands one row to the next layer, and drops its oldest rows. The
convolutions come first, then the pool, and then the layer that gives each class a score.
"""

# These are indices into the state's array. It starts with the verdict, which a stream copies to the
# end of its features.
BEST = 0  # This class has the highest score, leaving aside the class OTHER.
MARGIN = 1  # Its score exceeds all others by this much, in 1/1024 octave of odds.
DIGEST = 2  # This sums up all pooled values and scores so far, for comparing board and host.
VERDICT_SIZE = 3
# The limit on an event's margin is there to keep OTHER out. A lead over another kind of event need
# not be as long, so it counts this many times.
RIVAL_LEAD = 3

IS_FRESH = 3  # This is 1 until the first row, which fills every queue with copies of itself.
SUMS = 4  # `convolve.products` leaves its GROUP sums here.
GROUP = 4
CLASSES = 8
OTHER = 9  # This class is never the best. For states there is none, and it is -1.
LAYERS = 10  # The layers' records start at this index, where the inputs' records end.
POOL = 11  # The pool's record starts at this index.
LISTED = 12  # `convolve.list_values` keeps its list from this index up to LISTED_END.
LISTED_END = 13
INPUTS = 14

# Each input of the first layer has a record of these fields.
COLUMN = 0  # It is read from this column of the gate's rows.
IS_STEP = 1  # If this is 1, the input is the change since the row before.
LEAST = 2  # This value becomes zero, and so does any below it.
SHIFT = 3  # The input gets INPUT_BITS fraction bits, and is then shifted right by this much.
BEFORE = 4
INPUT_SIZE = 5
INPUT_BITS = 4

# Each layer has a record of these fields. One extra record follows the last layer. It computes
# nothing, and its queue holds the classes' scores.
WIDTH = 0  # A row of its queue has this many values.
QUEUE = 1  # The queue lies from this index up to END, and is filled up to NEXT.
END = 2
NEXT = 4
STRIDE = 5  # It drops this many values after each output.
WEIGHTS = 6  # Its weights start at this index of their array. Its sums are shifted right by SHIFT.
LOWEST = 7  # Its outputs are clipped from here to MOST_VALUE. Zero makes it a rectifier.
LAYER_SIZE = 8

# For each GROUP of outputs, the weights' array has GROUP biases, and then a word for each value of
# the queue. That word packs the outputs' weights, lowest bits first, each raised by WEIGHT_BIAS.
WEIGHT_BITS = 7
WEIGHT_BIAS = 1 << WEIGHT_BITS - 1
WEIGHT_MASK = (1 << WEIGHT_BITS) - 1

# These limits keep every sum below 2^30.
MOST_VALUE = 16383
MOST_PRODUCTS = 384
MOST_BIAS = 1 << 28
