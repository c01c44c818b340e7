with crews as (
    select
        race_id,
        team_id,
        season,
        count(*) as racing_stops,
        min(duration_seconds) as quickest_seconds,
        max(duration_seconds) as slowest_seconds,
        cast(sum(duration_seconds) as decimal(14, 3)) as total_seconds,
        cast(sum(seconds_lost) as decimal(14, 3)) as seconds_lost
    from {{ ref('int_pit_stops_rated') }}
    where is_racing_stop
    group by race_id, team_id, season
),

ranked as (
    select
        *,
        row_number() over (
            partition by race_id
            order by quickest_seconds, team_id
        ) as crew_place
    from crews
)

select
    *,
    crew_place = 1 as won_award
from ranked
