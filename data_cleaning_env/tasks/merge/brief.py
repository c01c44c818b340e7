"""The brief, which each seed words in its own way."""

import random
from collections.abc import Sequence

from data_cleaning_env.tasks.merge.evidence import ANGLE_SCALE, CELL_TOLERANCE, HONEST_GAP
from data_cleaning_env.tasks.merge.master import Precedence
from data_cleaning_env.tasks.merge.sources import Source, Universe

_JOB = (
    "The table master starts as a copy of {lead}. Please fold {others} into it. They share no key "
    "with it, and their ids mean nothing outside their own table.",
    "So far master holds only what {lead} has. That leaves {others} to bring in, and there is no "
    "common code to join on.",
    "Somebody copied {lead} into master and got no further, because nothing in {others} carries "
    "an id that matches. Your job is to finish the merge.",
)
_LINKS = (
    "Set master_id on every row of {others} to the master row for the same {thing}. For {a_thing} "
    "that master lacks, insert one new row, under the name that any of its rows has, and point "
    "all of its rows at that.",
    "Each row of {others} needs its master_id. Not every {thing} is in master yet: add those that "
    "are missing, once each however many rows list them, with a name copied from one of those "
    "rows, and link the rows to what you added.",
    "We want to trace every row, so fill in master_id throughout {others}. Where the {thing} is "
    "not in master, give it a single new master row (any of its rows' names will do), and link "
    "each of its rows to that one.",
)
_IDENTITY = (
    "Many entries are close relatives, and {twins} is a different {thing}. A name may have been "
    "typed badly or only in part, but it never says something untrue of its {thing}. Where the "
    "name is not enough, the figures decide, so every row can be placed.",
    "Mind the look-alikes: we count {twins} as a separate {thing}. People took liberties with the "
    "names, though nobody wrote down one {thing} under another's. Between its name and its "
    "figures, each row says enough to be placed.",
    "Do not merge things that are merely alike: {twins} is another {thing}. However garbled or "
    "incomplete a name is, what it does say is true, and with the figures beside it no row need "
    "be left open.",
)
_TRUST = (
    "There are gaps in {lead}, but what it gives has been proofread, so leave its names alone. "
    "Every other list was kept in its own way, not always the same way throughout, and nobody "
    "wrote down how. The entries that it shares with {lead} are enough to work that out.",
    "You can rely on the spelling, units and categories in {lead}, and its names should stay. For "
    "the rest we have no documentation, and practice may have varied within a list. Compare with "
    "{lead} to see how things were recorded; you need no outside tables.",
    "Only {lead} was ever checked, and its names are final. Take nothing for granted about how "
    "any other list records things, or that it always did so alike: learn that from its overlap "
    "with {lead}.",
)
_FIGURES = (
    "Lists sometimes copy a figure exactly, which is strong evidence of a match. Where they "
    "measured for themselves they differ by less than {gap}, rounding aside, and a look-alike may "
    "well be closer. What a group of rows does alike, however small the group, is a habit for you "
    "to undo. A figure that is then still further than that from the one in {lead} was mistyped "
    "and is to be passed over; no row has more than one such.",
    "Once every habit is undone, even one that only a few dozen rows share, honest figures for "
    "one {thing} are exact copies or differ by less than {gap}, rounding apart. An exact copy "
    "says much, and mere closeness little. Now and then a row has one figure, never two, that is "
    "still further from what {lead} says. Treat that as a typing error, as if the cell were empty.",
)
_FILL = (
    "Then fill in master, new rows too, in master's units. Each figure comes from the first list "
    "that has one, in this order, even if that replaces what is there:",
    "Once the rows are linked, every master row, old or new, takes each figure from the most "
    "trusted list that gives it, converted to master's unit. Overwrite where need be. Most "
    "trusted first:",
    "For the figures of old and new rows alike, go down the lists in the order below and keep the "
    "first that you find, whatever master holds now. Convert it to master's unit.",
)
_END = (
    "If a list has the same {thing} more than once, use its most recently entered figure. Fill "
    "{category} from any list that has it, spelt as in {lead}. Leave NULL what no list gives. A "
    "figure counts as right within {tolerance}.",
    "Within one list, the newest row that has the figure wins. The lists agree on {category}, so "
    "take it from whichever has it, in the words that {lead} uses. What nobody gives stays NULL, "
    "and {tolerance} is close enough for a figure.",
)


def write_brief(
    universe: Universe,
    lead: str,
    sources: Sequence[Source],
    precedence: Precedence,
    rng: random.Random,
) -> str:
    domain = universe.domain
    has_angles = any(precision.is_angle for precision in universe.precisions)

    def share(part: float, of: str = "") -> str:
        degrees = f" ({part * ANGLE_SCALE:g} degrees for a position)" if has_angles else ""
        return f"{part:.0%}{of}{degrees}"

    *first, last = [source.name for source in sources]
    words = {
        "lead": lead,
        "others": f"{', '.join(first)} and {last}" if first else last,
        "thing": domain.thing,
        "a_thing": f"{'an' if domain.thing[0] in 'aeiou' else 'a'} {domain.thing}",
        "twins": domain.twins,
        "category": domain.category[0],
        "gap": share(HONEST_GAP, " of the larger"),
        "tolerance": share(CELL_TOLERANCE),
    }
    job, links, identity, trust, figures, fill, end = (
        rng.choice(texts).format_map(words)
        for texts in (_JOB, _LINKS, _IDENTITY, _TRUST, _FIGURES, _FILL, _END)
    )
    then = rng.choice((", then ", " > ", ", "))
    orders = [
        f"- {figure.name}: {then.join(source.name if source else lead for source in order)}"
        for figure, order in zip(universe.figures, precedence, strict=True)
    ]
    middle = rng.sample([f"{links} {identity}", f"{trust} {figures}"], 2)
    opening = f"{rng.choice(domain.settings)} {job}"
    return "\n\n".join([opening, *middle, "\n".join([fill, *orders, end])])
