select invoice_no, line_no
from {{ ref('int_sales_lines') }}
where document_type = 'credit_note' and quantity >= 0
