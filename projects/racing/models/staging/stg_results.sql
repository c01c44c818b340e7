with source as (
    select * from {{ ref('raw_results') }}
)

select
    race_id,
    car_number,
    driver_id,
    team_id,
    try_cast(position_text as integer) as finish_position,
    case
        when try_cast(position_text as integer) is not null then 'classified'
        when position_text in ('DNF', 'NC') then 'retired'
        when position_text = 'DSQ' then 'disqualified'
        else 'did_not_start'
    end as outcome,
    coalesce(laps, 0) as laps_completed,
    nullif(trim(reason_retired), '') as stop_reason
from source
