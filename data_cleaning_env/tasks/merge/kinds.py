"""Every kind that a grade can name, and what it says of each."""

from collections import defaultdict
from collections.abc import Sequence

from data_cleaning_env.tasks.merge.habits.categories import CATEGORY_HABITS
from data_cleaning_env.tasks.merge.habits.figures import (
    FIGURE_HABITS,
    FIGURE_SLIPS,
    LOCAL_HABITS,
    PLAIN,
)
from data_cleaning_env.tasks.merge.habits.name_slips import NAME_SLIPS
from data_cleaning_env.tasks.merge.habits.names import NAME_HABITS
from data_cleaning_env.tasks.merge.levels import NO_FIGURES
from data_cleaning_env.tasks.merge.sources import Source

ROUTINE_LINK = "routine_link"
NEAR_TWIN = "near_twin"
NEW_THING = "new_thing"
NEW_IN_SEVERAL = "new_in_several"
REPEATED_ROW = "repeated_row"
STACKED_SLIPS = "stacked_slips"

KINDS = {
    **NAME_HABITS,
    **{kind: text for kind, (_, text) in (FIGURE_HABITS | LOCAL_HABITS).items()},
    **CATEGORY_HABITS,
    **{kind: text for kind, (_, text) in (NAME_SLIPS | FIGURE_SLIPS).items()},
    NO_FIGURES: "the row has a name and no figures",
    STACKED_SLIPS: "the row has several slips at once",
    ROUTINE_LINK: "the row has no slip, and fits one thing once its source's habits are undone",
    NEAR_TWIN: "the row also fits a twin, but less well by its words or its figures",
    NEW_THING: "the master lacks the thing, though it may have a twin that differs by one word",
    NEW_IN_SEVERAL: "the master lacks a thing that several rows list, and they share one new row",
    REPEATED_ROW: "a source lists a thing again, and its newest figure holds",
    PLAIN: "a cell comes from the first source in its column's order that has a figure",
}


def explanations(sources: Sequence[Source]) -> dict[str, str]:
    """By kind. A habit's also says where it is."""
    places = defaultdict(list)
    for source in sources:
        for habit, scope in source.name_habits:
            places[habit.kind].append(f"{source.name}{scope}")
        for column, figure_habit in source.columns.items():
            if figure_habit.kind != PLAIN:
                units = " and ".join(each.unit.label for each in figure_habit.notations)
                units = f" ({units})" if "unit" in figure_habit.kind else ""
                place = f"{source.name}.{source.headers[column]}{units}"
                places[figure_habit.kind].append(f"{place}{figure_habit.scope or ''}")
    return {
        kind: f"A source or column {text}: {'; '.join(places[kind])}."
        if kind in places
        else f"{text[0].upper()}{text[1:]}."
        for kind, text in KINDS.items()
    }
