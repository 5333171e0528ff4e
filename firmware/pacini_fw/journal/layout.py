"""The journal's files and entries, which the host reads too.

An entry is a record of `teaching.records`, whose values start with a STAMP. There are three kinds,
and each has its own series of files.

- An *event* has the fields [what happened, why].
- An *hour* has the names of the states that ran in it as its fields, and then a STATE for each.
  Its stamp is the time of its end. A power cut can leave the same hour twice.
- A *checkpoint* is the hour so far, with a summary of the whole journal before its other fields.
"""

FOLDER = "pacini-journal"
EVENTS = "events"
HOURS = "hours"
CHECKPOINTS = "now"
QUIET = " (quiet)"  # This ends the name of a state that is far quieter than its class usually is.

# A stamp has the number of the board's start, the seconds since that start, and the seconds since
# 1970 in UTC, which are zero while nobody has set the clock.
STAMP = "<III"
STAMP_BYTES = 12
# A state has the seconds that it ran, the mean of its windows' excess, and the RMS, peak, velocity
# and frequency as a meter's reading has them.
STATE = "<Ihhhhh"
STATE_BYTES = 14
