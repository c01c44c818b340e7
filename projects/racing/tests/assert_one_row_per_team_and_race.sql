select race_id, team_id
from {{ ref('fct_team_races') }}
group by race_id, team_id
having count(*) > 1
