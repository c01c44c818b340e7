with schedule as (

    select
        flights.origin as airport_code,
        flights.flight_date,
        count(*) as scheduled_flights,
        count(*) filter (where flights.flight_status = 'cancelled') as cancelled_flights,
        count(*) filter (where weather.in_adverse_weather) as flights_in_adverse_weather,
        count(*) filter (where weather.in_frost_risk) as flights_in_frost_risk,
        count(deicing.flight_id) as deiced_flights,
        coalesce(sum(deicing.deicing_cost), 0) as deicing_cost
    from {{ ref('stg_flights') }} as flights
    inner join {{ ref('int_flight_weather') }} as weather
        on flights.flight_id = weather.flight_id
    left join {{ ref('int_flight_deicing') }} as deicing
        on flights.flight_id = deicing.flight_id
    group by flights.origin, flights.flight_date

),

conditions as (

    select
        airport_code,
        cast(observed_at as date) as observed_on,
        count(*) filter (where is_adverse) as adverse_hours,
        count(*) filter (where is_frost_risk) as frost_hours,
        min(temperature_f) as lowest_temperature_f
    from {{ ref('int_weather_hours') }}
    group by airport_code, observed_on

)

select
    schedule.*,
    coalesce(conditions.adverse_hours, 0) as adverse_hours,
    coalesce(conditions.frost_hours, 0) as frost_hours,
    conditions.lowest_temperature_f
from schedule
left join conditions
    on schedule.airport_code = conditions.airport_code
    and schedule.flight_date = conditions.observed_on
