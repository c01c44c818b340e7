select
    fees.destination as airport_code,
    airports.airport_name,
    fees.billing_agent,
    count(*) as landings,
    count(*) filter (where fees.is_night) as night_landings,
    sum(fees.night_surcharge) as night_surcharges,
    sum(fees.landing_fee) as landing_fees,
    cast(sum(fees.landing_fee) / count(*) as decimal(12, 2)) as fee_per_landing
from {{ ref('fct_landing_fees') }} as fees
inner join {{ ref('stg_airports') }} as airports
    on fees.destination = airports.airport_code
group by fees.destination, airports.airport_name, fees.billing_agent
