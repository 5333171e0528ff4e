"""Where each field lies in a gate's array, and in the rows that the gate keeps of an event.

A level is the logarithm of a band's mean power in one hop, summed over all channels in their base
unit. The floor is the level of the background.
"""

# The array starts with the settings, which come from the model.
FRAMES = 0  # A hop has this many frames.
LANES = 1  # Each channel has this many bands: band 0, the gate's band, and the band-pass bands.
CHANNELS = 2
PATH_CHANNELS = 3  # The rows keep the means of this many channels: all for motion, none for sound.
LEAST = 4  # The gate opens only above this level, however low the floor is.
QUIET_HOPS = 5  # The gate closes after this many quiet hops.
MOST_HOPS = 6  # There is room for this many rows.
PART_HOPS = 7  # Each part of an event's spectrum lasts this many hops.
ROW_SIZE = 8
UNIT = 9  # Adding this logarithm converts a power from counts to the base unit.

# The gate's state follows the settings.
NEWS = 10  # This tells what the gate did in the last call of `gate.listen`, as listed below.
HOPS = 11  # This many hops ended in the last call of `gate.listen`.
FLOOR = 12  # The floor has FLOOR_BITS fraction bits, and is MISSING before the first hop.
PEAK = 13  # This field holds the highest level since the gate opened.
AGE = 14  # The gate has been open for this many hops, and has a row for each. Zero means shut.
FIRST = 15  # The event lies in the rows from FIRST up to, but not including, END.
END = 16
SPOILED = 17  # For this many more hops, an opening may be the rest of a signal that was too long.
SPOILED_PEAK = 18  # The signal that was too long peaked at this level.
SCRATCH = 19  # These two words are a wide sum, in which the channels' powers are added.
IS_AWAKE = 21  # Only the gate of a network, in `waking`, has this field and the next.
STIRRED = 22  # The last loud hop was this much less than QUIET_HOPS ago.
# The array ends with each band's gain, and then each channel's shift to the scale that all share.
GAINS = 23

# NEWS is one of these values, or zero if nothing has happened.
OPENED = 1
CLOSED = 2  # The gate has closed, and the rows hold an event.
DROPPED = 3  # The gate has closed on a signal that was too weak or too long to be an event.
FULL = 4  # The gate of a network has filled its rows.

FLOOR_BITS = 5
GATE_BAND = 1

# A row has the levels of the gate's band and of each band-pass band, and then the channels' means.
ROW_SHIFT = 2  # A level is shifted right by this much to fit a row's 16 bits.
