"""Foods and their nutrients, from the USDA's Standard Reference 26."""

from functools import cache

from data_cleaning_env.tasks.merge.domains.domain import (
    Domain,
    Figure,
    Thing,
    Unit,
    distinct,
    figures_of,
    glossary,
)
from data_cleaning_env.tasks.merge.evidence import Precision
from dataops_core.datasets import load


@cache
def _foods() -> tuple[Thing, ...]:
    table = load("usda_sr26", "food")
    return distinct(
        Thing(
            " ".join(name.split()),
            " ".join(name.lower().replace(",", " ").split()[:2]),
            group,
            figures_of(table.columns[4:], nutrients),
            max(float(serving or 100), 5.0),
        )
        for _, group, name, serving, *nutrients in table.rows
    )


def _grams(name: str, *aliases: str) -> Figure:
    units = (Unit("mg", 1000, 0), Unit("g/oz", 0.283495, 2), Unit("g/lb", 4.53592, 1))
    return Figure(name, "g per 100 g", Precision(2), aliases, units, 0, 0.01)


def _mineral(name: str, decimals: int, aliases: tuple[str, ...], *units: Unit) -> Figure:
    return Figure(name, "mg per 100 g", Precision(decimals), aliases, units, decimals - 1, 0.01)


FOODS = Domain(
    thing="food",
    load=_foods,
    twins="another cut, grade, flavour or way of cooking",
    settings=(
        "We plan menus for a group of hospitals, and the dietitians want one nutrition table in "
        "place of the several that they use today.",
        "Our meal-tracking app has bought in food lists over the years. Users now find the same "
        "food several times, with different numbers.",
        "The school meals service is moving to a new recipe system, which takes a single list of "
        "ingredients.",
        "A diet study starts next month, and its food diaries have to be coded against one table.",
    ),
    leads=("reference", "handbook", "core_list"),
    sources=("caterer", "wholesaler", "lab", "legacy", "label_scans", "clinic", "survey"),
    offices=("Leeds", "Cork", "Dayton", "Fresno", "Perth", "Guelph"),
    figures=(
        Figure(
            "energy_kcal",
            "kcal per 100 g",
            Precision(0),
            ("energy", "enrg", "energy_value"),
            (Unit("kJ", 4.184, 0), Unit("kcal/oz", 0.283495, 1), Unit("MJ", 0.004184, 3)),
            -1,
            0.01,
        ),
        _grams("protein_g", "protein", "prot"),
        _grams("fat_g", "fat", "lipid", "total_fat"),
        _grams("carbohydrate_g", "carbs", "cho", "carbohydrate"),
        _grams("water_g", "water", "moisture"),
        _mineral("calcium_mg", 0, ("calcium", "ca"), Unit("g", 0.001, 3), Unit("%DV", 1 / 13, 1)),
        _mineral("iron_mg", 2, ("iron", "fe"), Unit("mcg", 1000, 0), Unit("%DV", 1 / 0.18, 1)),
        _mineral(
            "sodium_mg", 0, ("sodium", "na"), Unit("g salt", 0.0025, 3), Unit("mmol", 1 / 23, 2)
        ),
    ),
    category=("food_group", "grp", "section", "class"),
    portion="serving_g",
    widths=(30, 42),
    abbreviations=glossary(
        """with=w/, without=w/o, and=&, cooked=ckd, separable=sep, trimmed=trmd, canned=cnd,
        chicken=chick, frozen=frz, boneless=bnls, roasted=rstd, prepared=prep, unprepared=unprep,
        boiled=bld, broiled=brld, braised=brsd, drained=drnd, cereals=crls, choice=choic,
        select=sel, grades=grds, chocolate=choc, babyfood=bbyfd, shoulder=shldr,
        solids=sol, regular=reg, juice=juc, grilled=grld, mature=mat, powder=pdr, sauce=sau,
        condensed=cond, reduced=red, vegetable=veg, vegetables=vegs, beverage=bev, dressing=drsng,
        vitamin=vit, enriched=enr, imported=imp, australian=aus, domestic=dom, includes=incl,
        instant=inst, flavor=flav, original=orig, strained=str, sandwich=sndwch, cheese=chs,
        whole=whl, white=wht, fresh=frsh, cream=crm, steak=stk, round=rnd, lean=ln, beef=bf"""
    ),
    own_terms=glossary(
        """raw=uncooked, canned=tinned, cookies=biscuits, candies=sweets, ground=minced,
        ready to eat=RTE, ready to serve=RTS, all grades=ungraded, lean only=LO, lean and fat=L+F,
        broilers or fryers=B/F, without salt=unsalted, mature seeds=pulses, dry heat=DH,
        meat only=M/O, fast foods=takeaway, babyfood=weaning, corn=maize,
        frozen=deep-freeze"""
    ),
    filler=("separable", "trimmed", "to", "cooked", "fresh", "products", "or", "variety"),
)
