"""The numbers that a program writes before the items of a list."""

_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40,
    "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip
_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "а": "абвгдежзиклмнопрстуфхцчшщыэюя"}


def counted(number: int, like: str) -> str:
    """`like` is the first number of its kind: "1", "01", "a", "A", "i" or "I"."""
    text = ""
    if like.lower() == "i" and 0 < number < 4000:
        for sign, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += sign * count
    elif (letters := _ALPHABETS.get(like.lower())) and 0 < number < 500:
        text = letters[(number - 1) % len(letters)] * ((number - 1) // len(letters) + 1)
    else:
        return str(number).zfill(2 if like == "01" else 1)
    return text.upper() if like.isupper() else text.lower()
