"""Amounts that are a number or a percentage, such as `maxSurge`."""


def scaled(amount: int | str | None, total: int, *, round_up: bool) -> int:
    if not isinstance(amount, str):
        return amount or 0
    hundredths = int(amount.removesuffix("%")) * total
    return -(-hundredths // 100) if round_up else hundredths // 100
