with stops as (
    select
        stops.race_id,
        stops.car_number,
        stops.stop_number,
        cars.season,
        cars.circuit_id,
        cars.team_id,
        stops.lap_number,
        stops.duration_seconds,
        stops.duration_seconds <= 45 as is_racing_stop
    from {{ ref('stg_pit_stops') }} as stops
    inner join {{ ref('int_car_results') }} as cars
        on stops.race_id = cars.race_id and stops.car_number = cars.car_number
),

benchmarks as (
    select
        *,
        median(case when is_racing_stop then duration_seconds end) over (
            partition by race_id
        ) as par_seconds
    from stops
)

select
    race_id,
    car_number,
    stop_number,
    season,
    circuit_id,
    team_id,
    lap_number,
    duration_seconds,
    is_racing_stop,
    par_seconds,
    case when is_racing_stop then greatest(duration_seconds - par_seconds, 0) end as seconds_lost
from benchmarks
