select race_id, car_number, stint_number
from {{ ref('int_stints') }}
where stint_laps < 1
