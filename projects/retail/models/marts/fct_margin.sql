with lines as (
    select * from {{ ref('int_lines_costed') }}
),

parcels as (
    select * from {{ ref('int_parcel_charges') }}
),

carriage as (
    select
        invoice_no,
        sum(carriage_cost) as order_carriage
    from parcels
    group by invoice_no
),

weighted as (
    select
        lines.invoice_no,
        lines.line_no,
        lines.document_type,
        lines.invoice_date,
        lines.stock_code,
        lines.quantity,
        lines.line_value as goods_value,
        lines.cost_of_goods,
        coalesce(carriage.order_carriage, 0) as order_carriage,
        lines.line_value as allocation_basis
    from lines
    left join carriage
        on lines.invoice_no = carriage.invoice_no
),

-- An order of free goods can have nothing to share by, and then bears no carriage here.
allocated as (
    select
        *,
        cast(
            coalesce(
                order_carriage * allocation_basis
                / nullif(sum(allocation_basis) over (partition by invoice_no), 0),
                0
            ) as decimal(12, 2)
        ) as carriage_cost
    from weighted
)

select
    invoice_no,
    line_no,
    document_type,
    invoice_date,
    stock_code,
    quantity,
    goods_value,
    cost_of_goods,
    goods_value - cost_of_goods as gross_margin,
    carriage_cost,
    goods_value - cost_of_goods - carriage_cost as contribution
from allocated
