with appearances as (
    select
        race_id,
        car_number,
        season,
        race_date,
        driver_id,
        team_id,
        race_date as terms_date
    from {{ ref('int_car_results') }}
)

select
    appearances.race_id,
    appearances.car_number,
    appearances.season,
    appearances.driver_id,
    appearances.team_id,
    contracts.terms_id,
    contracts.currency,
    contracts.race_fee,
    contracts.bonus_per_point,
    contracts.podium_bonus,
    rates.euros_per_unit
from appearances
left join {{ ref('stg_contracts') }} as contracts
    on appearances.driver_id = contracts.driver_id
    and appearances.team_id = contracts.team_id
    and appearances.terms_date between contracts.valid_from and contracts.valid_to
left join {{ ref('stg_fx_rates') }} as rates
    on contracts.currency = rates.currency
    and appearances.race_date between rates.valid_from and rates.valid_to
