with laps as (
    select
        grid.race_id,
        grid.car_number,
        results.driver_id,
        results.team_id,
        grid.grid_slot,
        grid.has_grid_penalty,
        grid.is_pit_lane_start,
        grid.lap_seconds,
        min(grid.lap_seconds) over (partition by grid.race_id) as best_lap_seconds,
        row_number() over (
            partition by grid.race_id
            order by grid.lap_seconds nulls last, grid.grid_slot nulls last, grid.car_number
        ) as pace_rank
    from {{ ref('stg_grid') }} as grid
    inner join {{ ref('stg_results') }} as results
        on grid.race_id = results.race_id and grid.car_number = results.car_number
)

select
    race_id,
    car_number,
    driver_id,
    team_id,
    grid_slot,
    has_grid_penalty,
    is_pit_lane_start,
    lap_seconds,
    pace_rank,
    lap_seconds - best_lap_seconds as gap_seconds,
    coalesce(lap_seconds > best_lap_seconds * 1.07, false) as is_outside_107_percent,
    coalesce(grid_slot = 1, false) as is_pole
from laps
