with departures as (

    select *
    from {{ ref('int_flight_times') }}
    where flight_status <> 'cancelled'
        and tail_number is not null

)

select
    flight_id,
    tail_number,
    row_number() over rotation as departure_of_day,
    row_number() over rotation = 1 as is_first_departure,
    lag(arrival_delay) over rotation as previous_arrival_delay
from departures
window rotation as (
    partition by tail_number, flight_date
    order by scheduled_departure_at, flight_id
)
