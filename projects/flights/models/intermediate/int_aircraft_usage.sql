with flown as (

    select
        tail_number,
        flight_date as usage_date,
        coalesce(block_minutes, scheduled_block_minutes) as block_minutes,
        coalesce(airborne_minutes, 0) as airborne_minutes
    from {{ ref('int_flight_times') }}
    where flight_status <> 'cancelled'
        and tail_number is not null

)

select
    tail_number,
    usage_date,
    cast(count(*) as integer) as cycles,
    cast(sum(block_minutes) as integer) as block_minutes,
    cast(sum(airborne_minutes) as integer) as airborne_minutes
from flown
group by tail_number, usage_date
