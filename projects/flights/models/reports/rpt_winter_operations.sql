select
    days.airport_code,
    dates.week_start,
    count(*) filter (where days.adverse_hours >= 3) as weather_days,
    sum(days.adverse_hours) as adverse_hours,
    sum(days.frost_hours) as frost_hours,
    min(days.lowest_temperature_f) as lowest_temperature_f,
    sum(days.scheduled_flights) as scheduled_flights,
    sum(days.cancelled_flights) as cancelled_flights,
    sum(days.flights_in_adverse_weather) as flights_in_adverse_weather,
    sum(days.flights_in_frost_risk) as flights_in_frost_risk,
    sum(days.deiced_flights) as deiced_flights,
    sum(days.deicing_cost) as deicing_cost
from {{ ref('fct_airport_days') }} as days
inner join {{ ref('dim_dates') }} as dates
    on days.flight_date = dates.calendar_date
group by days.airport_code, dates.week_start
