"""Making names valid UTF-8, because MicroPython accepts strings that are not."""

_REPLACEMENT = "\ufffd"
_HIGH, _LOW, _PAST_LOW = 0xD800, 0xDC00, 0xE000


def mended(text: str) -> str:
    """The text with each surrogate pair, which is how JSON escapes an emoji, made one character.

    Any other code that is not a character becomes the replacement character.
    """
    codes: list[int] = []
    for code in map(ord, text):
        if _LOW <= code < _PAST_LOW and codes and _HIGH <= codes[-1] < _LOW:
            code += 0x10000 - _LOW + (codes.pop() - _HIGH << 10)
        codes.append(code)
    return "".join(
        _REPLACEMENT if _HIGH <= code < _PAST_LOW or code > 0x10FFFF else chr(code)
        for code in codes
    )


def whole(text: str) -> str:
    """The text as `mended` gives it. Raises ValueError where something would be replaced."""
    result = mended(text)
    if result.count(_REPLACEMENT) > text.count(_REPLACEMENT):
        raise ValueError("that name is not valid Unicode")
    return result
