with placed as (
    select
        race_id,
        team_id,
        season,
        race_date,
        cars_started,
        place_on_points as prize_place
    from {{ ref('fct_team_races') }}
),

shared as (
    select
        placed.race_id,
        placed.team_id,
        placed.season,
        placed.prize_place,
        gates.purse_eur,
        case when placed.cars_started > 0 then coalesce(shares.purse_share, 0) else 0 end as purse_share
    from placed
    inner join {{ ref('fct_race_gates') }} as gates
        on placed.race_id = gates.race_id
    left join {{ ref('stg_prize_shares') }} as shares
        on placed.prize_place = shares.place
        and placed.race_date between shares.valid_from and shares.valid_to
)

select
    race_id,
    team_id,
    season,
    prize_place,
    cast(purse_share as decimal(5, 4)) as purse_share,
    cast(round(purse_eur * purse_share, 2) as decimal(14, 2)) as prize_eur
from shared
