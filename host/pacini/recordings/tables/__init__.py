"""All the guesswork about tables. It has three steps, and each uses only the one before.

1. From the first lines of a text to the way that it is laid out:
       printouts   what a board and its terminal put around the numbers
       dialect     the separator, the decimal mark and the first row
       headings    the line that names the columns
2. From all its lines to a `Table` of `cells`, in `text`. Arrays make their `Table` themselves.
3. From a `Table` to a `Recording`, in `assembly`:
       columns     which are labels, groups, channels and times, with `names` and `timing`
       shapes      rows that are not one sample each
       clocks      the rate, with `spacing` for gaps and jitter

`sheets` reads workbooks, and the small tables of labels or costs that are no recordings.

A guess that changes what is read leaves a note. Where two readings are both likely, the table is
refused, and the message names the option that settles it. The tuned figures are in `thresholds`.
"""
