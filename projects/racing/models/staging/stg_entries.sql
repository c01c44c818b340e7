select
    season,
    team_id,
    driver_id,
    first_round,
    last_round
from {{ ref('raw_entries') }}
