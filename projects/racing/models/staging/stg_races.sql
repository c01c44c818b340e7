select
    race_id,
    season,
    round_number,
    race_date,
    circuit_id,
    course_length_km,
    laps as race_laps
from {{ ref('raw_races') }}
