with source as (

    select * from {{ ref('raw_weather') }}

)

select
    observation_id,
    upper(station) as airport_code,
    observed_at,
    temp as temperature_f,
    wind_speed as wind_mph,
    coalesce(precip, 0) as precipitation_inches,
    least(visib, 10) as visibility_miles
from source
