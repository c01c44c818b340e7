with lines as (
    select * from {{ ref('stg_invoice_lines') }}
),

invoices as (
    select * from {{ ref('stg_invoices') }}
),

products as (
    select * from {{ ref('stg_products') }}
),

valued as (
    select
        lines.invoice_no,
        lines.line_no,
        invoices.document_type,
        invoices.invoiced_at,
        invoices.invoice_date,
        invoices.trading_date,
        invoices.customer_id,
        invoices.country,
        invoices.channel,
        lines.stock_code,
        products.item_type,
        lines.quantity,
        lines.unit_price,
        cast(lines.quantity * lines.unit_price as decimal(14, 2)) as line_value
    from lines
    inner join invoices
        on lines.invoice_no = invoices.invoice_no
    inner join products
        on lines.stock_code = products.stock_code
    where invoices.channel <> 'stock_control'
)

select
    *,
    case
        when item_type in ('goods', 'discount', 'postage') then line_value
        else 0
    end as revenue
from valued
