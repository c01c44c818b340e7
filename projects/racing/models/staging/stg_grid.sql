with source as (
    select * from {{ ref('raw_grid') }}
),

cleaned as (
    select
        race_id,
        car_number,
        try_cast(grid_position as integer) as numbered_slot,
        grid_position = 'PL' as is_pit_lane_start,
        grid_penalty is not null as has_grid_penalty,
        trim(lap_time) as lap_text
    from source
)

select
    race_id,
    car_number,
    cast(
        case
            when is_pit_lane_start then max(numbered_slot) over (partition by race_id) + 1
            else numbered_slot
        end as integer
    ) as grid_slot,
    is_pit_lane_start,
    has_grid_penalty,
    cast(
        case
            when lap_text like '%:%'
                then 60 * try_cast(split_part(lap_text, ':', 1) as integer)
                    + try_cast(split_part(lap_text, ':', 2) as decimal(9, 3))
            else try_cast(lap_text as decimal(9, 3))
        end as decimal(9, 3)
    ) as lap_seconds
from cleaned
