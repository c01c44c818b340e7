with gates as (
    select
        race_id,
        sum(case when sale_status = 'paid' then tickets else 0 end) as paid_tickets,
        sum(case when sale_status = 'complimentary' then tickets else 0 end) as complimentary_tickets,
        sum(case when sale_status = 'refunded' then tickets else 0 end) as refunded_tickets,
        sum(
            case when sale_status = 'paid' and ticket_class = 'hospitality' then tickets else 0 end
        ) as paid_hospitality_tickets,
        sum(revenue_eur) as revenue_eur
    from {{ ref('int_ticket_revenue') }}
    group by race_id
),

races as (
    select
        calendar.race_id,
        calendar.season,
        calendar.region,
        calendar.hosting_fee_eur,
        calendar.base_purse_eur,
        cast(coalesce(gates.paid_tickets, 0) as integer) as paid_tickets,
        cast(coalesce(gates.complimentary_tickets, 0) as integer) as complimentary_tickets,
        cast(coalesce(gates.refunded_tickets, 0) as integer) as refunded_tickets,
        cast(coalesce(gates.paid_hospitality_tickets, 0) as integer) as paid_hospitality_tickets,
        cast(coalesce(gates.revenue_eur, 0) as decimal(14, 2)) as gate_eur
    from {{ ref('int_race_calendar') }} as calendar
    left join gates
        on calendar.race_id = gates.race_id
)

select
    *,
    cast(round(base_purse_eur + gate_eur * 0.15, 2) as decimal(14, 2)) as purse_eur
from races
