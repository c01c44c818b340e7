with returns as (
    select * from {{ ref('int_returns_matched') }}
),

inspections as (
    select * from {{ ref('stg_return_inspections') }}
),

costed as (
    select * from {{ ref('int_lines_costed') }}
),

inspected as (
    select
        returns.credit_note_no,
        returns.line_no,
        returns.stock_code,
        returns.sale_invoice_no,
        returns.sold_on,
        inspections.requested_on,
        inspections.received_on,
        returns.credited_on,
        inspections.return_reason,
        inspections.goods_condition,
        returns.units_returned,
        returns.credit_value,
        -costed.cost_of_goods as cost_returned
    from returns
    inner join inspections
        on returns.credit_note_no = inspections.credit_note_no
        and returns.line_no = inspections.line_no
    inner join costed
        on returns.credit_note_no = costed.invoice_no
        and returns.line_no = costed.line_no
)

select
    *,
    credited_on - sold_on as days_since_sale,
    requested_on <= sold_on + 14 as is_within_policy,
    cast(
        case
            when goods_condition = 'scrap' then cost_returned
            else 0
        end as decimal(14, 2)
    ) as write_off
from inspected
