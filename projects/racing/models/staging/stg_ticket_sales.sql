with source as (
    select * from {{ ref('raw_ticket_sales') }}
),

-- An agency sends a sale again when its status changes.
latest as (
    select *
    from source
    qualify row_number() over (
        partition by agency, sale_no
        order by loaded_on desc, race_id desc
    ) = 1
)

select
    agency,
    sale_no,
    race_id,
    lower(ticket_class) as ticket_class,
    tickets,
    upper(currency) as currency,
    cast(amount as decimal(14, 2)) as gross_amount,
    coalesce(tax, 0) as tax_amount,
    coalesce(commission, 0) as commission_amount,
    status as sale_status,
    sold_on,
    settled_on
from latest
