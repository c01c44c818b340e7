select claim_number
from {{ ref('fct_claims') }}
where reimbursed_dollars < 0 or reimbursed_dollars > approved_dollars
