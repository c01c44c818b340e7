with weekly as (

    select
        flights.carrier_code,
        dates.week_start,
        count(*) as scheduled_flights,
        count(*) filter (where flights.flight_status = 'arrived') as measured_flights,
        count(*) filter (where flights.is_on_time) as on_time_flights,
        count(*) filter (where flights.is_late) as late_flights,
        count(*) filter (where flights.flight_status = 'cancelled') as cancelled_flights,
        count(*) filter (where rotations.is_first_departure and flights.is_late) as late_first_departures,
        sum(flights.passengers) as passengers,
        sum(flights.passenger_miles) as passenger_miles,
        sum(flights.seat_miles) as seat_miles
    from {{ ref('fct_flights') }} as flights
    inner join {{ ref('dim_dates') }} as dates
        on flights.flight_date = dates.calendar_date
    left join {{ ref('int_aircraft_rotations') }} as rotations
        on flights.flight_id = rotations.flight_id
    group by flights.carrier_code, dates.week_start

)

select
    *,
    round(100 * on_time_flights / nullif(measured_flights, 0), 1) as on_time_pct,
    round(100 * passenger_miles / nullif(seat_miles, 0), 1) as load_factor_pct
from weekly
