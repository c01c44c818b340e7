with source as (

    select * from {{ ref('raw_claims') }}

),

-- The desk sends a row each time a claim moves.
latest as (

    select *
    from source
    qualify row_number() over (
        partition by claim_no
        order by updated_on desc, filed_on desc
    ) = 1

),

renamed as (

    select
        claim_no as claim_number,
        booking_ref,
        flight_id,
        lower(expense_type) as expense_type,
        currency,
        amount_claimed,
        amount_approved,
        case
            when status = 'APP' then 'approved'
            when status = 'REJ' then 'rejected'
            else 'open'
        end as claim_status,
        filed_on,
        updated_on
    from latest

)

select
    * exclude (updated_on),
    case when claim_status <> 'open' then updated_on end as decided_on
from renamed
