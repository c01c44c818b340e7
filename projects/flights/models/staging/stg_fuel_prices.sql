with source as (

    select * from {{ ref('raw_fuel_prices') }}

),

quote_days as (

    select
        *,
        valid_from + cast(unnest(range(valid_to - valid_from + 1)) as integer) as price_date
    from source
    where valid_to >= valid_from

)

select
    supplier,
    airport as airport_code,
    price_date,
    quote_id,
    cast(base_price + into_plane_fee as decimal(8, 4)) as price_per_gallon
from quote_days
