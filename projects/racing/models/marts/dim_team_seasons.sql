select
    entries.season,
    entries.team_id,
    count(distinct entries.driver_id) as drivers_entered,
    entries.season - teams.first_season as seasons_since_debut
from {{ ref('stg_entries') }} as entries
inner join {{ ref('stg_teams') }} as teams
    on entries.team_id = teams.team_id
group by entries.season, entries.team_id, teams.first_season
