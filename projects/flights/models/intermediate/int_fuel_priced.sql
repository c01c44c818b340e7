with tickets as (

    select
        tickets.supplier,
        tickets.ticket_number,
        tickets.flight_id,
        tickets.delivered_on,
        tickets.is_defuel,
        flights.carrier_code,
        flights.origin as airport_code,
        tickets.delivered_on as price_date,
        case when tickets.is_defuel then -tickets.gallons else tickets.gallons end as billed_gallons
    from {{ ref('stg_fuel_tickets') }} as tickets
    inner join {{ ref('stg_flights') }} as flights
        on tickets.flight_id = flights.flight_id

)

select
    tickets.supplier,
    tickets.ticket_number,
    tickets.flight_id,
    tickets.carrier_code,
    tickets.airport_code,
    tickets.delivered_on,
    tickets.is_defuel,
    tickets.billed_gallons,
    prices.price_per_gallon,
    cast(tickets.billed_gallons * prices.price_per_gallon as decimal(12, 2)) as gross_cost
from tickets
left join {{ ref('stg_fuel_prices') }} as prices
    on tickets.supplier = prices.supplier
    and prices.airport_code = tickets.airport_code
    and tickets.price_date = prices.price_date
