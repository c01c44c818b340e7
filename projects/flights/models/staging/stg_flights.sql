with source as (

    select * from {{ ref('raw_flights') }}

)

select
    flight_id,
    flight_date,
    carrier as carrier_code,
    flight as flight_number,
    nullif(trim(tailnum), '') as tail_number,
    origin,
    dest as destination,
    -- Timetable times come as hhmm.
    flight_date + to_minutes(sched_dep_time // 100 * 60 + sched_dep_time % 100) as scheduled_departure_at,
    sched_arr_time // 100 * 60 + sched_arr_time % 100 as scheduled_arrival_minute,
    dep_delay as departure_delay,
    arr_delay as arrival_delay,
    air_time as airborne_minutes,
    distance as distance_miles,
    case
        when status = 'CNL' then 'cancelled'
        when status = 'DIV' then 'diverted'
        else 'arrived'
    end as flight_status
from source
