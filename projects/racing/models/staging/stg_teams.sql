select
    team_id,
    first_season
from {{ ref('raw_teams') }}
