with totals as (
    select
        season,
        driver_id,
        count(*) filter (where is_starter) as starts,
        count(*) filter (where is_finisher) as finishes,
        count(*) filter (where finish_position = 1) as wins,
        count(*) filter (where is_podium) as podiums,
        min(finish_position) as best_finish,
        cast(sum(laps_completed) as integer) as laps_completed,
        cast(sum(points) as integer) as points_scored,
        cast(sum(points) filter (where score_rank <= 8) as integer) as championship_points
    from {{ ref('int_race_points') }}
    group by season, driver_id
)

select
    *,
    row_number() over (
        partition by season
        order by championship_points desc, best_finish nulls last, driver_id
    ) as championship_place,
    max(championship_points) over (partition by season) - championship_points as points_behind_leader
from totals
