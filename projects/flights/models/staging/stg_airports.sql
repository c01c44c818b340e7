select
    faa as airport_code,
    coalesce(name, faa) as airport_name,
    tzone as time_zone,
    faa in ('EWR', 'JFK', 'LGA') as is_home_airport
from {{ ref('raw_airports') }}
