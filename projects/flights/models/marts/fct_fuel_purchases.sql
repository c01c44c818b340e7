with tickets as (

    select
        *,
        cast(date_trunc('week', delivered_on) as date) as week_start
    from {{ ref('int_fuel_priced') }}

),

accumulated as (

    select
        *,
        sum(billed_gallons) over (
            partition by supplier, week_start
            order by delivered_on, ticket_number, price_per_gallon
            rows between unbounded preceding and current row
        ) as running_gallons
    from tickets

),

rebated as (

    select
        *,
        cast(
            0.04 * (
                greatest(running_gallons - 40000, 0)
                - greatest(running_gallons - billed_gallons - 40000, 0)
            ) as decimal(12, 2)
        ) as rebate
    from accumulated

)

select
    supplier,
    ticket_number,
    flight_id,
    carrier_code,
    airport_code,
    delivered_on,
    week_start,
    is_defuel,
    billed_gallons,
    gross_cost,
    rebate,
    cast(gross_cost - rebate as decimal(12, 2)) as net_cost
from rebated
