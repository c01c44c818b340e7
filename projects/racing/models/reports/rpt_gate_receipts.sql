with regions as (
    select
        season,
        region,
        count(*) as races,
        cast(sum(paid_tickets + complimentary_tickets) as integer) as attendance,
        cast(sum(refunded_tickets) as integer) as refunded_tickets,
        cast(sum(gate_eur) as decimal(16, 2)) as gate_eur,
        cast(sum(hosting_fee_eur) as decimal(16, 2)) as hosting_fees_eur,
        cast(sum(purse_eur) as decimal(16, 2)) as purses_eur
    from {{ ref('fct_race_gates') }}
    group by season, region
)

select
    *,
    cast(gate_eur / nullif(attendance, 0) as decimal(10, 2)) as gate_per_head_eur,
    gate_eur + hosting_fees_eur - purses_eur as retained_eur
from regions
