with departures as (

    select
        flight_id,
        origin,
        scheduled_departure_at as weather_at
    from {{ ref('int_flight_times') }}

)

select
    departures.flight_id,
    weather.observed_at,
    weather.temperature_f,
    coalesce(weather.is_adverse, false) as in_adverse_weather,
    coalesce(weather.is_frost_risk, false) as in_frost_risk
from departures
asof left join {{ ref('int_weather_hours') }} as weather
    on departures.origin = weather.airport_code
    and departures.weather_at >= weather.observed_at
