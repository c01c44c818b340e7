select
    standings.season,
    standings.championship_place,
    standings.driver_id,
    drivers.is_first_season,
    standings.championship_points,
    standings.points_scored - standings.championship_points as points_dropped,
    standings.points_behind_leader,
    standings.starts,
    standings.finishes,
    standings.wins,
    standings.podiums,
    standings.laps_completed
from {{ ref('fct_driver_seasons') }} as standings
left join {{ ref('dim_driver_seasons') }} as drivers
    on standings.season = drivers.season and standings.driver_id = drivers.driver_id
