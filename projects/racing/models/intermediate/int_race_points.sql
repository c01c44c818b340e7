with awarded as (
    select
        cars.race_id,
        cars.car_number,
        cars.season,
        cars.round_number,
        cars.race_date,
        cars.driver_id,
        cars.team_id,
        cars.finish_position,
        cars.laps_completed,
        cars.is_starter,
        cars.is_finisher,
        cars.is_podium,
        coalesce(scale.points, 0) as position_points,
        case when qualifying.is_pole then 1 else 0 end as pole_points
    from {{ ref('int_car_results') }} as cars
    left join {{ ref('stg_points_scale') }} as scale
        on cars.finish_position = scale.place
        and cars.race_date between scale.valid_from and scale.valid_to
    left join {{ ref('int_qualifying') }} as qualifying
        on cars.race_id = qualifying.race_id and cars.car_number = qualifying.car_number
),

totalled as (
    select
        *,
        position_points + pole_points as points
    from awarded
)

select
    *,
    row_number() over (
        partition by season, driver_id
        order by points desc, round_number
    ) as score_rank
from totalled
