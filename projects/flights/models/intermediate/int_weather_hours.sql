with flagged as (

    select
        observation_id,
        airport_code,
        observed_at,
        temperature_f,
        precipitation_inches,
        visibility_miles < 3 as is_low_visibility,
        coalesce(wind_mph, 0) >= 25 as is_high_wind,
        precipitation_inches >= 0.05 as is_heavy_precipitation,
        temperature_f <= 34 as is_frost_risk
    from {{ ref('stg_weather') }}

)

select
    *,
    is_low_visibility or is_high_wind or is_heavy_precipitation as is_adverse
from flagged
