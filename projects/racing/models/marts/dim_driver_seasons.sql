select
    entries.season,
    entries.driver_id,
    count(distinct entries.team_id) as teams_entered,
    min(entries.first_round) as first_round,
    max(entries.last_round) as last_round,
    entries.season = drivers.first_season as is_first_season
from {{ ref('stg_entries') }} as entries
inner join {{ ref('stg_drivers') }} as drivers
    on entries.driver_id = drivers.driver_id
group by entries.season, entries.driver_id, drivers.first_season
