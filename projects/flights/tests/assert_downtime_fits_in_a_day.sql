select tail_number, calendar_date
from {{ ref('fct_aircraft_days') }}
where down_minutes not between 0 and 1440
