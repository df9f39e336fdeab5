"""The value of a number as headings print it."""

_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


def numeral_value(numeral: str) -> int:
    """Of digits, or of a Roman numeral."""
    if numeral.isdecimal():
        return int(numeral)
    values = [_ROMAN[letter] for letter in numeral.upper()]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
