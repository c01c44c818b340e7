with source as (
    select * from {{ ref('raw_contracts') }}
)

select
    terms_id,
    driver_id,
    team_id,
    valid_from,
    coalesce(valid_to, date '9999-12-31') as valid_to,
    upper(currency) as currency,
    cast(race_fee as decimal(14, 2)) as race_fee,
    coalesce(bonus_per_point, 0) as bonus_per_point,
    coalesce(podium_bonus, 0) as podium_bonus
from source
