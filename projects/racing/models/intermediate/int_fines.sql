with fines as (
    select
        case_no,
        race_id,
        season,
        team_id,
        driver_id,
        offence,
        decision_date,
        fine_eur,
        row_number() over (
            partition by season, team_id, offence
            order by issued_at_utc, case_no
        ) > 1 as is_repeat
    from {{ ref('int_decisions') }}
    where sanction = 'fine' and is_in_force
)

select
    *,
    cast(case when is_repeat then fine_eur * 0.5 else 0 end as decimal(14, 2)) as surcharge_eur
from fines
