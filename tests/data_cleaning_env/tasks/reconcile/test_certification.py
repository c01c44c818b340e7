import random
from collections import Counter
from itertools import combinations, product

from tests.support.shop_ledger import sale, verdict

# One sale of each of three products on each of three days. Row 5 is Tuesday's jam.
GRID = [
    sale(day, name, 10 + 7 * n, 3)
    for n, (day, name) in enumerate(product(("mon", "tue", "wed"), ("tea", "jam", "oil")))
]


def more_units(id, by, rows=GRID):
    _, day, name, units, price, _ = rows[id - 1]
    return {id: sale(day, name, units + by, price)}


def test_totals_that_cross_in_one_row_settle_a_slip():
    assert verdict(GRID, more_units(5, 4)) == ([True], False, frozenset())


def test_a_second_row_in_both_groups_is_a_rival_and_a_suspect():
    rows = [*GRID, sale("tue", "jam", 2, 3)]
    assert verdict(rows, more_units(5, 4)) == ([False], False, {5, 10})


def test_equal_slips_could_be_in_the_other_two_corners():
    assert verdict(GRID, more_units(1, 4) | more_units(5, 4)).settled == [False, False]
    assert verdict(GRID, more_units(1, 4) | more_units(5, 6)).settled == [True, True]


def test_two_slips_that_share_a_group_are_told_apart():
    assert verdict(GRID, more_units(4, 4) | more_units(5, 9)).settled == [True, True]


def test_only_the_totals_say_which_operand_is_wrong():
    wrong = {5: sale("tue", "jam", 38, 6, amount=114)}
    assert verdict(GRID, wrong).settled == [True]
    assert verdict(GRID, wrong, summaries=()).settled == [False]


def test_one_feeds_unit_is_found_where_no_group_names_a_row():
    rows = [*GRID, *(sale(day, name, units + 1, 3, feed="edi") for _, day, name, units, *_ in GRID)]
    wrong = {id: sale(*row[1:3], row[3] * 12, 3, feed="edi") for id, row in enumerate(rows, 1)}
    found = verdict(rows, {id: wrong[id] for id in range(10, 19)}, by_rule=True)
    assert found == ([True] * 9, False, frozenset())


def test_an_exception_is_graded_only_if_the_totals_bear_out_all_of_it():
    # No whole price gives the first amount. The second row's price may be the slip.
    rows = [*GRID, sale("thu", "gum", 7, 3, amount=20), sale("fri", "nut", 7, 3, amount=28)]
    assert verdict(rows, more_units(5, 4), exceptions=(10, 11)) == ([True], False, {11})


def balancing(rows, gaps):
    """The changes to exactly these rows that close the gaps, if they are the only such."""
    gaps, rows, changes = Counter(gaps), dict(rows), {}
    while rows:
        sizes = Counter(group for row in rows.values() for group in row[1:3])
        alone = [(id, group) for id, row in rows.items() for group in row[1:3] if sizes[group] == 1]
        if not alone:
            return None
        id, group = alone[0]
        changes[id] = gaps[group]
        gaps.subtract(dict.fromkeys(rows.pop(id)[1:3], changes[id]))
    return changes if all(changes.values()) and not any(gaps.values()) else None


def test_a_certified_table_has_no_other_repair_of_as_few_rows():
    """Against a search of every set of rows, with any values."""
    counts = Counter()
    for seed in range(250):
        rng = random.Random(seed)
        # No two rows can look alike, or the repair of either would leave the same table.
        rows = [sale(rng.choice("abcde"), rng.choice("vwxyz"), 10 * n) for n in range(1, 12)]
        slips = {id: rng.choice((-3, -2, 1, 2, 3, 5)) for id in rng.sample(range(1, 12), 3)}
        wrong, gaps = {}, Counter()
        for id, by in slips.items():
            wrong |= more_units(id, by, rows)
            gaps.update(dict.fromkeys(rows[id - 1][1:3], by))
        subsets = (each for size in (1, 2, 3) for each in combinations(enumerate(rows, 1), size))
        is_unique = list(filter(None, (balancing(each, gaps) for each in subsets))) == [slips]
        is_certified = all(verdict(rows, wrong).settled)
        assert is_unique or not is_certified, seed
        counts[is_unique, is_certified] += 1
    assert counts[True, True] > 20 and counts[False, False] > 20
