with qualifying as (
    select * from {{ ref('int_qualifying') }}
)

select
    own.race_id,
    own.team_id,
    own.car_number,
    own.driver_id,
    mate.driver_id as teammate_id,
    own.pace_rank < mate.pace_rank as won_duel,
    abs(own.lap_seconds - mate.lap_seconds) as margin_seconds
from qualifying as own
inner join qualifying as mate
    on own.race_id = mate.race_id
    and own.team_id = mate.team_id
    and own.car_number <> mate.car_number
where own.lap_seconds is not null and mate.lap_seconds is not null
