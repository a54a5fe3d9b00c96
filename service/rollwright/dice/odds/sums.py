"""The sum of many like dice, in time linear in the number of totals."""

from collections import defaultdict


def power(weights: dict[int, int], count: int, highest: int) -> dict[int, int]:
    """The weights of the sum of `count` independent draws, for totals up to `highest`.

    Read the weights as a polynomial P. Then F = P**count satisfies F'P = count P'F, which gives
    each coefficient of F from earlier ones. Writing P as Q / (1 - x) leaves only a few terms
    for each place where the weights change: three for a plain die of any size.
    """
    lowest = min(weights)
    first = weights[lowest]
    recurrence = _recurrence(weights, lowest, count)
    coefficients = [first**count]
    for index in range(1, min(highest, max(weights) * count) - lowest * count + 1):
        total = 0
        for back, constant, slope in recurrence:
            if back > index:
                break
            total += (constant - slope * index) * coefficients[index - back]
        coefficients.append(total // (first * index))
    return {total: weight for total, weight in enumerate(coefficients, lowest * count) if weight}


def _recurrence(weights: dict[int, int], lowest: int, count: int) -> list[tuple[int, int, int]]:
    steps: defaultdict[int, int] = defaultdict(int)
    for value, weight in weights.items():
        steps[value - lowest] += weight
        steps[value - lowest + 1] -= weight
    backs = {place + shift for place, step in steps.items() if step for shift in (0, 1)}
    recurrence = []
    for back in sorted(backs - {0}):
        slope = steps[back] - steps[back - 1]
        constant = count * (back * steps[back] - (back - 2) * steps[back - 1]) + back * slope
        recurrence.append((back, constant, slope))
    return recurrence
