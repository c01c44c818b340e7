with cars as (
    select
        results.*,
        races.season,
        races.round_number,
        races.race_date,
        races.circuit_id,
        races.race_laps,
        races.course_length_km,
        grid.grid_slot
    from {{ ref('stg_results') }} as results
    inner join {{ ref('stg_races') }} as races
        on results.race_id = races.race_id
    left join {{ ref('stg_grid') }} as grid
        on results.race_id = grid.race_id and results.car_number = grid.car_number
)

select
    race_id,
    car_number,
    season,
    round_number,
    race_date,
    circuit_id,
    driver_id,
    team_id,
    grid_slot,
    finish_position,
    outcome,
    stop_reason,
    laps_completed,
    race_laps,
    cast(laps_completed * course_length_km as decimal(10, 3)) as race_km,
    outcome <> 'did_not_start' as is_starter,
    outcome = 'classified' and stop_reason is null as is_finisher,
    coalesce(finish_position <= 3, false) as is_podium,
    grid_slot - finish_position as places_gained
from cars
