with report_lines as (

    select
        reports.flight_id,
        reports.line_number,
        reports.delay_code,
        reports.delay_minutes,
        codes.cause
    from {{ ref('stg_delay_reports') }} as reports
    inner join {{ ref('stg_delay_codes') }} as codes
        on reports.delay_code = codes.delay_code

),

ranked as (

    select
        *,
        sum(delay_minutes) over (partition by flight_id) as reported_minutes,
        row_number() over (
            partition by flight_id
            order by delay_minutes desc, line_number
        ) as cause_rank
    from report_lines

)

select
    flight_id,
    delay_code as main_delay_code,
    cause as main_cause,
    cause in ('technical', 'crew', 'ground_handling') as is_airline_fault,
    cast(reported_minutes as integer) as reported_minutes
from ranked
where cause_rank = 1
