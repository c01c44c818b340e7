with earned as (
    select
        terms.race_id,
        terms.car_number,
        terms.season,
        terms.driver_id,
        terms.team_id,
        terms.terms_id,
        terms.euros_per_unit,
        case when scores.is_starter then terms.race_fee else 0 end as fee,
        scores.points * terms.bonus_per_point as points_bonus,
        case when scores.is_podium then terms.podium_bonus else 0 end as podium_bonus
    from {{ ref('int_driver_terms') }} as terms
    inner join {{ ref('int_race_points') }} as scores
        on terms.race_id = scores.race_id and terms.car_number = scores.car_number
),

converted as (
    select
        race_id,
        car_number,
        season,
        driver_id,
        team_id,
        terms_id,
        cast(round(fee * euros_per_unit, 2) as decimal(14, 2)) as fee_eur,
        cast(round(points_bonus * euros_per_unit, 2) as decimal(14, 2)) as points_bonus_eur,
        cast(round(podium_bonus * euros_per_unit, 2) as decimal(14, 2)) as podium_bonus_eur
    from earned
)

select
    *,
    fee_eur + points_bonus_eur + podium_bonus_eur as pay_eur
from converted
