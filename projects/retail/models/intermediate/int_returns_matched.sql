with lines as (
    select * from {{ ref('int_sales_lines') }}
),

credits as (
    select *
    from lines
    where document_type = 'credit_note' and item_type = 'goods'
),

sales as (
    select *
    from lines
    where document_type = 'invoice' and item_type = 'goods'
),

-- A left join, because a return with no sale to match is still a return.
candidates as (
    select
        credits.invoice_no as credit_note_no,
        credits.line_no,
        credits.invoice_date as credited_on,
        credits.customer_id,
        credits.stock_code,
        -credits.quantity as units_returned,
        -credits.line_value as credit_value,
        sales.invoice_no as sale_invoice_no,
        sales.invoice_date as sold_on,
        row_number() over (
            partition by credits.invoice_no, credits.line_no
            order by sales.invoiced_at desc, sales.invoice_no desc, sales.line_no
        ) as preference
    from credits
    left join sales
        on credits.customer_id = sales.customer_id
        and credits.stock_code = sales.stock_code
        and credits.invoiced_at >= sales.invoiced_at
)

select
    credit_note_no,
    line_no,
    credited_on,
    customer_id,
    stock_code,
    units_returned,
    credit_value,
    sale_invoice_no,
    sold_on
from candidates
where preference = 1
