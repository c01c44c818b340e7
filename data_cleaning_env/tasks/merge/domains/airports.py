"""Large and medium airports with their longest runways, from OurAirports."""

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

_CONTINENTS = {
    "AF": "Africa",
    "AN": "Antarctica",
    "AS": "Asia",
    "EU": "Europe",
    "NA": "North America",
    "OC": "Oceania",
    "SA": "South America",
}
_METRES = Unit("m", 0.3048, 0)


@cache
def _airports() -> tuple[Thing, ...]:
    table = load("ourairports", "airports")
    return distinct(
        Thing(
            " ".join(name.split()),
            f"{country} {(town or name).lower().split()[0]}",
            _CONTINENTS[continent],
            figures_of(table.columns[4:], figures),
        )
        for name, town, country, continent, *figures in table.rows
    )


AIRPORTS = Domain(
    thing="airport",
    load=_airports,
    twins="a city's second field or a namesake elsewhere",
    settings=(
        "We are a charter broker that has taken over two rivals, airport lists and all. Dispatch "
        "needs one list to plan from.",
        "An air ambulance service checks where it can land against several directories. The crews "
        "have asked for just one.",
        "Our cargo routing tool counts some airports twice, because it reads more than one feed.",
        "The underwriters price hull cover by where an aircraft operates, and they want a single "
        "airport table before renewals.",
    ),
    leads=("register", "gazetteer", "directory"),
    sources=("handler", "fuel_vendor", "charts", "legacy", "dispatch", "insurer", "permits"),
    offices=("Shannon", "Dubai", "Miami", "Manila", "Nairobi", "Calgary"),
    figures=(
        Figure("latitude", "degrees north", Precision(3, True), ("lat", "arp_lat"), (), 2),
        Figure(
            "longitude",
            "degrees east",
            Precision(3, True),
            ("lon", "lng", "arp_lon"),
            (Unit("W", -1, 3),),
            2,
        ),
        Figure("elevation_ft", "ft", Precision(0), ("elev", "altitude", "height"), (_METRES,), -1),
        Figure(
            "runway_length_ft",
            "ft",
            Precision(0),
            ("rwy_len", "longest_rwy", "runway"),
            (_METRES, Unit("km", 0.0003048, 2), Unit("yd", 1 / 3, 0)),
            -2,
        ),
        Figure(
            "runway_width_ft",
            "ft",
            Precision(0),
            ("rwy_wid", "width"),
            (Unit("m", 0.3048, 1), Unit("yd", 1 / 3, 1)),
            -1,
        ),
    ),
    category=("continent", "area", "zone", "world_region"),
    portion=None,
    widths=(13, 18),
    abbreviations=glossary(
        """airport=Apt, international=Intl, regional=Rgnl, municipal=Muni, county=Co, field=Fld,
        airfield=Afld, station=Stn, general=Gen, fort=Ft, saint=St, island=Is, national=Natl,
        memorial=Meml, north=N, south=S, east=E, west=W, naval=Nav, lake=Lk, mount=Mt, port=Pt,
        santa=Sta, executive=Exec, president=Pres, captain=Capt, valley=Vly, base=Bs, and=&"""
    ),
    own_terms=glossary(
        """air force base=AFB, air base=AB, naval air station=NAS, army air field=AAF,
        international airport=IAP, regional airport=RAP, airport=Aerodrome, airfield=Strip"""
    ),
    filler=("airport", "international", "regional", "municipal", "de"),
)
