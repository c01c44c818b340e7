with source as (
    select * from {{ ref('raw_pit_stops') }}
),

parsed as (
    select
        race_id,
        car_number,
        stop_number,
        lap,
        timing_provider,
        -- A car held in the pit lane under a red flag shows minutes, and even hours.
        string_split(trim(duration), ':') as parts
    from source
),

timed as (
    select
        race_id,
        car_number,
        stop_number,
        lap,
        timing_provider,
        3600 * coalesce(try_cast(parts[-3] as integer), 0)
            + 60 * coalesce(try_cast(parts[-2] as integer), 0)
            + try_cast(parts[-1] as decimal(12, 3)) as elapsed
    from parsed
)

select
    race_id,
    car_number,
    stop_number,
    lap as lap_number,
    timing_provider,
    cast(elapsed as decimal(12, 3)) as duration_seconds
from timed
