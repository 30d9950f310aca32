"""Sums of money in words. They have no currency, and may be far smaller than a cent."""

import math

LEAST_DECIMALS, MOST_DECIMALS = 2, 12
SMALL_SUM = 0.1  # below this, two decimals would say too little
SMALL_SUM_DIGITS = 3  # the significant digits of such a sum


def money_decimals(amount: float) -> int:
    """How many decimals a sum of this size needs: two, or enough for three digits of a small one."""
    if not 0 < abs(amount) < SMALL_SUM:
        return LEAST_DECIMALS
    return min(SMALL_SUM_DIGITS - 1 - math.floor(math.log10(abs(amount))), MOST_DECIMALS)


def money(amount: float) -> str:
    """Write a sum as `1,234.50` or `0.004`, and as `not known` if it is NaN."""
    if math.isnan(amount):
        return "not known"
    whole, _, decimals = f"{amount:z,.{money_decimals(amount)}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(LEAST_DECIMALS, '0')}"
