version: 2
models:
  - name: int_calendar
    description: One row for each day of the period, and one for the day after it.
    columns:
      - name: calendar_date
        description: The day.
        data_tests: [unique, not_null]
      - name: is_working_day
        description: Whether the warehouse works that day.
      - name: working_day_no
        description: Working days so far. A day off carries the number of the working day before it.
  - name: int_sales_lines
    description: One row for each line billed or credited to a customer. Stock corrections are left out.
    columns:
      - name: invoice_no
        description: The document.
      - name: item_type
        description: Goods, or the kind of charge.
      - name: line_value
        description: Pounds before VAT, negative on a credit note.
      - name: revenue
        description: The part of the line's value that is revenue, which is all or none. See the handbook on revenue.
        data_tests: [not_null]
  - name: int_document_totals
    description: One row for each invoice or credit note, with its value in pounds before VAT.
    columns:
      - name: invoice_no
        description: The document.
        data_tests: [unique, not_null]
      - name: goods_value
        description: The value of the goods on it.
      - name: postage_value
        description: The postage and carriage charged to the customer.
      - name: taxable_value
        description: The value that VAT is worked out on. Samples, vouchers and marketplace or bank fees are outside it.
      - name: revenue
        description: The document's revenue.
        data_tests: [not_null]
  - name: int_returns_matched
    description: One row for each line of goods credited, with the sale that it is taken to reverse. Guests' returns and those of goods sold before the period have none.
    columns:
      - name: credit_note_no
        description: The credit note.
      - name: units_returned
        description: Units credited, as a positive number.
      - name: credit_value
        description: Pounds credited before VAT, as a positive number.
      - name: sale_invoice_no
        description: The invoice that the return is set against. See the handbook on returns.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_invoices')
                field: invoice_no
      - name: sold_on
        description: That invoice's date.
  - name: int_landed_costs
    description: One row for each product and price list, with what a unit costs us in the supplier's currency.
    columns:
      - name: stock_code
        description: The product.
      - name: supplier_price
        description: The supplier's own price for one unit.
      - name: landed_cost
        description: The cost of one unit for margin, to four places. See the handbook on margin.
  - name: int_lines_costed
    description: One row for each line of goods sold or credited, with its cost in pounds. Each line is costed by its own document's date.
    columns:
      - name: invoice_no
        description: The document.
      - name: price_list_from
        description: The first day of the price list used. See the handbook on margin.
      - name: gbp_per_unit
        description: The exchange rate used. See the handbook on margin.
      - name: unit_cost_gbp
        description: The landed cost of one unit, in pounds to four places.
      - name: cost_of_goods
        description: The line's cost, negative on a credit note.
  - name: int_invoice_terms
    description: One row for each invoice with something to pay on a customer account. Guests pay as they order and are not here.
    columns:
      - name: invoice_no
        description: The invoice.
        data_tests: [unique, not_null]
      - name: terms_days
        description: The days of credit that apply to it. See the handbook on receivables.
      - name: due_date
        description: The last day on which payment is on time. See the handbook on receivables.
      - name: period_end
        description: The day at which the ledger is stated.
  - name: int_receipts
    description: One row for each settled payment that counts as received within the period.
    columns:
      - name: transaction_no
        description: The payment.
      - name: received_on
        description: The day on which the money counts as received. See the handbook on receivables.
      - name: amount_gbp
        description: The payment in pounds, at that day's rate.
      - name: fee_gbp
        description: The provider's fee in pounds, at that day's rate.
  - name: int_parcel_charges
    description: One row for each parcel, with what its carrier charges us.
    columns:
      - name: parcel_id
        description: The parcel.
        data_tests: [unique, not_null]
      - name: region
        description: The region that it goes to.
      - name: chargeable_kg
        description: The whole kilograms that we pay for. See the handbook on shipping.
      - name: transit_days
        description: The days that the carrier promises.
      - name: carriage_cost
        description: Pounds for the parcel, fuel included. See the handbook on shipping for the rate card.
  - name: int_parcel_journeys
    description: One row for each parcel that has been scanned, with the times of its milestones.
    columns:
      - name: parcel_id
        description: The parcel.
        data_tests: [unique, not_null]
      - name: first_attempt_at
        description: When a driver first called and could not deliver.
      - name: delivered_at
        description: When the parcel was handed over.
      - name: arrived_at
        description: When the carrier's clock stops, or null while it runs. See the handbook on shipping.
  - name: int_customer_orders
    description: One row for each order for goods that a trade customer placed in the period.
    columns:
      - name: invoice_no
        description: The order's invoice.
        data_tests: [unique, not_null]
      - name: buyer_code
        description: The customer who placed it.
      - name: order_no
        description: Its place among that customer's orders of the period, from 1.
      - name: first_order_date
        description: The date of that customer's first order of the period.
