with fines as (
    select
        *,
        decision_date + 30 as due_date
    from {{ ref('int_fines') }}
),

receipts as (
    select
        fines.case_no,
        sum(payments.amount_eur) as paid_eur,
        sum(payments.amount_eur) filter (where payments.paid_on <= fines.due_date) as paid_on_time_eur,
        max(payments.paid_on) as last_paid_on
    from fines
    inner join {{ ref('stg_fine_payments') }} as payments
        on fines.case_no = payments.case_no
    where payments.is_received
    group by fines.case_no
)

select
    fines.case_no,
    fines.race_id,
    fines.season,
    fines.team_id,
    fines.offence,
    fines.decision_date,
    fines.due_date,
    fines.fine_eur,
    fines.is_repeat,
    fines.surcharge_eur,
    cast(coalesce(receipts.paid_eur, 0) as decimal(14, 2)) as paid_eur,
    cast(coalesce(receipts.paid_on_time_eur, 0) as decimal(14, 2)) as paid_on_time_eur,
    cast(fines.fine_eur - coalesce(receipts.paid_eur, 0) as decimal(14, 2)) as balance_eur,
    receipts.last_paid_on,
    greatest(date_diff('day', fines.due_date, receipts.last_paid_on), 0) as days_late
from fines
left join receipts
    on fines.case_no = receipts.case_no
