select case_no
from {{ ref('fct_fines') }}
where due_date <= decision_date
