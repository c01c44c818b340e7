with source as (
    select * from {{ ref('raw_return_inspections') }}
)

select
    credit_note_no,
    line_no,
    requested_on,
    received_on,
    case
        when reason_code = 'DMG' then 'damaged'
        when reason_code = 'WRG' then 'picking_error'
        when reason_code = 'NLR' then 'not_wanted'
        when reason_code = 'LTE' then 'late_delivery'
        else 'other'
    end as return_reason,
    case
        when grade = 'A' then 'resaleable'
        when grade = 'B' then 'repack'
        else 'scrap'
    end as goods_condition
from source
