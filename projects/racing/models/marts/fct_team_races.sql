with team_races as (
    select
        race_id,
        team_id,
        season,
        round_number,
        race_date,
        count(*) filter (where is_starter) as cars_started,
        count(*) filter (where is_finisher) as cars_finished,
        min(finish_position) as best_finish,
        cast(sum(laps_completed) as integer) as team_laps,
        cast(sum(points) as integer) as team_points
    from {{ ref('int_race_points') }}
    group by race_id, team_id, season, round_number, race_date
),

running as (
    select
        *,
        cast(sum(team_points) over season_so_far as integer) as points_to_date,
        min(best_finish) over season_so_far as best_finish_to_date
    from team_races
    window season_so_far as (
        partition by season, team_id
        order by round_number
        rows between unbounded preceding and current row
    )
)

select
    race_id,
    team_id,
    season,
    round_number,
    race_date,
    cars_started,
    cars_finished,
    best_finish,
    team_laps,
    team_points,
    points_to_date,
    row_number() over (
        partition by race_id
        order by team_points desc, best_finish nulls last, team_id
    ) as place_on_points,
    row_number() over (
        partition by race_id
        order by team_laps desc, best_finish nulls last, team_id
    ) as place_on_distance,
    row_number() over (
        partition by race_id
        order by points_to_date desc, best_finish_to_date nulls last, team_id
    ) as place_in_standings
from running
