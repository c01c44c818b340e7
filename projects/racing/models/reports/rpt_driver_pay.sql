select
    fees.season,
    fees.team_id,
    fees.driver_id,
    drivers.is_first_season,
    count(*) as appearances,
    count(distinct fees.terms_id) as sets_of_terms,
    cast(sum(fees.fee_eur) as decimal(16, 2)) as fees_eur,
    cast(sum(fees.points_bonus_eur + fees.podium_bonus_eur) as decimal(16, 2)) as bonuses_eur,
    cast(sum(fees.pay_eur) as decimal(16, 2)) as pay_eur
from {{ ref('fct_driver_fees') }} as fees
left join {{ ref('dim_driver_seasons') }} as drivers
    on fees.season = drivers.season and fees.driver_id = drivers.driver_id
group by fees.season, fees.team_id, fees.driver_id, drivers.is_first_season
