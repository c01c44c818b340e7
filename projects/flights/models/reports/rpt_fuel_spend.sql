with per_flight as (

    select
        supplier,
        flight_id,
        carrier_code,
        count(*) as tickets,
        sum(billed_gallons) as billed_gallons,
        sum(rebate) as rebate,
        sum(net_cost) as net_cost
    from {{ ref('fct_fuel_purchases') }}
    group by supplier, flight_id, carrier_code

)

select
    fuel.supplier,
    carriers.segment,
    sum(fuel.tickets) as tickets,
    sum(fuel.billed_gallons) as billed_gallons,
    sum(fuel.rebate) as rebate,
    sum(fuel.net_cost) as net_cost,
    cast(sum(fuel.net_cost) / nullif(sum(fuel.billed_gallons), 0) as decimal(8, 4)) as net_price_per_gallon,
    round(sum(fuel.billed_gallons) / nullif(sum(loads.passengers), 0), 2) as gallons_per_passenger
from per_flight as fuel
inner join {{ ref('stg_carriers') }} as carriers
    on fuel.carrier_code = carriers.carrier_code
inner join {{ ref('int_flight_passengers') }} as loads
    on fuel.flight_id = loads.flight_id
group by fuel.supplier, carriers.segment
