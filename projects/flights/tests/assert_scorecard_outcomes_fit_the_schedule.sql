select carrier_code, week_start
from {{ ref('rpt_carrier_punctuality') }}
where on_time_flights + late_flights + cancelled_flights > scheduled_flights
