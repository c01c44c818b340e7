with totals as (
    select
        season,
        team_id,
        count(*) as races,
        cast(sum(team_points) as integer) as points,
        min(best_finish) as best_finish,
        count(*) filter (where cars_finished = 2) as double_finishes,
        count(*) filter (where place_in_standings = 1) as rounds_led
    from {{ ref('fct_team_races') }}
    group by season, team_id
)

select
    totals.season,
    row_number() over (
        partition by totals.season
        order by totals.points desc, totals.best_finish nulls last, totals.team_id
    ) as championship_place,
    totals.team_id,
    teams.drivers_entered,
    totals.races,
    totals.points,
    totals.best_finish,
    totals.double_finishes,
    totals.rounds_led
from totals
left join {{ ref('dim_team_seasons') }} as teams
    on totals.season = teams.season and totals.team_id = teams.team_id
