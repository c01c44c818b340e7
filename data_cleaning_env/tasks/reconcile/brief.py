"""The brief: what the data is for, whom to trust and what right means, worded by seed."""

import random

from data_cleaning_env.tasks.reconcile.model import CleanData

_PROBLEM = (
    "The {table} table no longer agrees with the signed-off figures, and nobody knows why.",
    "Loading the {table} table went wrong, probably more than once: it does not tie out.",
    "Please reconcile the {table} table before it goes out. A first check against the rest failed.",
    "We cannot close the period until the {table} table matches the books. Can you put it right?",
)
_TRUST = (
    "The reference tables and the totals were kept independently and are right.",
    "Take the reference tables and the totals as correct; they were checked at source.",
    "Where it differs from a reference table or a total, it is the {table} table that is wrong.",
)
_TOTALS = (
    "Totals are exact. A NULL adds nothing to a sum, and a group that is not listed has no rows.",
    "The totals cover every true row exactly, and skip NULLs; a group with no line had no rows.",
)
_RIGHT = (
    "We need each row as it really was, once, and not just totals that balance. Look for the "
    "simplest account that makes everything agree, with no balancing entries.",
    "Done means that the table holds the true rows, each once and with its true values. Of the "
    "explanations that fit all the evidence, the one with the fewest separate mistakes is right.",
    "Restore what really happened, row by row: no plugs, nothing counted twice and nothing left "
    "out. Prefer the smallest set of causes that explains every difference.",
)
_ONE_CAUSE = (
    "A row went wrong in one way at most, though that may have reached several of its columns.",
    "No row was hit by two separate problems, but one problem can spoil more than one column.",
)
_ODDITIES = (
    "This is real data: a value that is odd but agrees with the evidence must stay.",
    "Do not tidy up. Strange rows that the evidence bears out are true, and we want them kept.",
    "Leave alone whatever the evidence does not contradict, however unlikely it looks.",
)
_FEED = (
    "Leave {feed} as it is; in a row that you add or merge, any {feed} will do.",
    "Nothing is wrong with {feed}, and it is not checked in rows that you insert or merge.",
)


def brief(data: CleanData, rng: random.Random) -> str:
    schema = data.schema
    paragraphs = (
        (_PROBLEM, _TRUST, _TOTALS if schema.summaries else ()),
        (_RIGHT, _ONE_CAUSE, _ODDITIES, _FEED if schema.feed else ()),
    )
    problem, right = (
        " ".join(rng.choice(each) for each in sentences if each).format(
            table=schema.table, feed=schema.feed
        )
        for sentences in paragraphs
    )
    parts = (f"{data.purpose} {problem}".strip(), right, " ".join(data.notes))
    return "\n\n".join(filter(None, parts))
