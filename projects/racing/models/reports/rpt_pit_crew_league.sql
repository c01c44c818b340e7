with crews as (
    select
        season,
        team_id,
        sum(racing_stops) as racing_stops,
        sum(total_seconds) as total_seconds,
        sum(seconds_lost) as seconds_lost,
        count(*) filter (where won_award) as awards,
        sum(total_seconds) filter (where won_award) as award_race_seconds
    from {{ ref('fct_pit_crew_races') }}
    group by season, team_id
),

stints as (
    select
        season,
        team_id,
        count(*) as stints,
        max(stint_laps) as longest_stint_laps
    from {{ ref('int_stints') }}
    group by season, team_id
)

select
    teams.season,
    teams.team_id,
    cast(coalesce(crews.racing_stops, 0) as integer) as racing_stops,
    cast(crews.total_seconds / crews.racing_stops as decimal(9, 3)) as average_stop_seconds,
    cast(coalesce(crews.seconds_lost, 0) as decimal(14, 3)) as seconds_lost,
    coalesce(crews.awards, 0) as awards,
    cast(coalesce(crews.award_race_seconds, 0) as decimal(14, 3)) as award_race_seconds,
    coalesce(stints.stints, 0) as stints,
    stints.longest_stint_laps
from {{ ref('dim_team_seasons') }} as teams
left join crews
    on teams.season = crews.season and teams.team_id = crews.team_id
left join stints
    on teams.season = stints.season and teams.team_id = stints.team_id
