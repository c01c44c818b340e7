with by_cause as (

    select
        origin as airport_code,
        main_cause,
        count(*) as disrupted_flights,
        count(*) filter (where is_airline_fault) as airline_fault_flights,
        sum(reported_minutes) as reported_minutes,
        sum(booked_passengers) as passengers_affected
    from {{ ref('fct_flights') }}
    where is_late or flight_status = 'cancelled'
    group by origin, main_cause

)

select
    *,
    round(100 * disrupted_flights / sum(disrupted_flights) over (partition by airport_code), 1)
        as share_of_airport_pct
from by_cause
