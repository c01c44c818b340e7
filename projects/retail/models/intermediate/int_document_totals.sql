with lines as (
    select * from {{ ref('int_sales_lines') }}
)

select
    invoice_no,
    document_type,
    invoiced_at,
    invoice_date,
    trading_date,
    customer_id,
    country,
    channel,
    sum(case when item_type = 'goods' then quantity else 0 end) as units,
    sum(case when item_type = 'goods' then line_value else 0 end) as goods_value,
    sum(case when item_type = 'postage' then line_value else 0 end) as postage_value,
    sum(case when item_type in ('sample', 'voucher', 'fee') then 0 else line_value end) as taxable_value,
    sum(revenue) as revenue
from lines
group by invoice_no, document_type, invoiced_at, invoice_date, trading_date, customer_id, country, channel
