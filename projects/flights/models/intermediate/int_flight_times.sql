with airport_offsets as (

    select
        airports.airport_code,
        offsets.valid_from,
        offsets.valid_to,
        offsets.offset_minutes
    from {{ ref('stg_airports') }} as airports
    inner join {{ ref('stg_utc_offsets') }} as offsets
        on airports.time_zone = offsets.time_zone

),

zoned as (

    select
        flights.*,
        there.offset_minutes - here.offset_minutes as clock_difference,
        hour(flights.scheduled_departure_at) * 60
            + minute(flights.scheduled_departure_at) as scheduled_departure_minute
    from {{ ref('stg_flights') }} as flights
    inner join airport_offsets as here
        on flights.origin = here.airport_code
        and flights.flight_date between here.valid_from and here.valid_to
    inner join airport_offsets as there
        on flights.destination = there.airport_code
        and flights.flight_date between there.valid_from and there.valid_to

),

timed as (

    select
        *,
        -- The timetable gives no arrival date, and no flight lasts a day.
        (scheduled_arrival_minute - clock_difference - scheduled_departure_minute + 1440) % 1440
            as scheduled_block_minutes
    from zoned

)

select
    flight_id,
    flight_date,
    carrier_code,
    tail_number,
    origin,
    destination,
    flight_status,
    distance_miles,
    scheduled_departure_at,
    scheduled_departure_at + to_minutes(departure_delay) as departed_at,
    scheduled_departure_at + to_minutes(scheduled_block_minutes + arrival_delay) as arrived_at,
    scheduled_departure_at
        + to_minutes(scheduled_block_minutes + clock_difference) as scheduled_arrival_local_at,
    scheduled_departure_at
        + to_minutes(scheduled_block_minutes + clock_difference + arrival_delay) as arrived_local_at,
    departure_delay,
    arrival_delay,
    scheduled_block_minutes,
    scheduled_block_minutes + arrival_delay - departure_delay as block_minutes,
    airborne_minutes
from timed
