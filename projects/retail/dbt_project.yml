name: retail
version: 1.0.0
config-version: 2
profile: retail
flags:
  send_anonymous_usage_stats: false
models:
  retail:
    +materialized: table
seeds:
  retail:
    raw_account_desks:
      +column_types:
        customer_id: integer
        valid_from: date
        valid_to: date
        desk: varchar
    raw_carrier_rates:
      +column_types:
        carrier: varchar
        region: varchar
        valid_from: date
        valid_to: date
        transit_days: integer
        base_charge: decimal(12, 2)
        per_kg: decimal(12, 2)
        fuel_percent: decimal(4, 1)
    raw_closures:
      +column_types:
        closed_on: date
        reason: varchar
    raw_countries:
      +column_types:
        country: varchar
        region: varchar
        vat_percent: decimal(4, 1)
    raw_credit_terms:
      +column_types:
        customer_id: integer
        valid_from: date
        valid_to: date
        terms_days: integer
    raw_customers:
      +column_types:
        customer_id: integer
        group_no: integer
        account_type: varchar
        billing_country: varchar
        opened_on: date
        vat_verified_on: date
    raw_disputes:
      +column_types:
        invoice_no: varchar
        raised_on: date
        resolved_on: date
        amount: decimal(12, 2)
    raw_fx_rates:
      +column_types:
        rate_date: date
        currency: varchar
        gbp_per_unit: decimal(10, 5)
        published_at: timestamp
    raw_invoice_lines:
      +column_types:
        invoice_no: varchar
        line_no: integer
        stock_code: varchar
        quantity: integer
        unit_price: decimal(12, 3)
        channel: varchar
        export_release: integer
        exported_on: date
    raw_invoices:
      +column_types:
        invoice_no: varchar
        invoiced_at: timestamp
        customer_id: integer
        country: varchar
        channel: varchar
        currency: varchar
        document_total: decimal(12, 2)
    raw_parcels:
      +column_types:
        parcel_id: integer
        invoice_no: varchar
        carrier: varchar
        tracking_no: varchar
        bench: varchar
        despatched_on: date
        weight: decimal(8, 2)
        volume: decimal(8, 1)
    raw_payments:
      +column_types:
        provider: varchar
        transaction_no: varchar
        customer_id: integer
        reference: varchar
        paid_on: date
        cleared_on: date
        statement_date: date
        currency: varchar
        amount: decimal(12, 2)
        fee: decimal(12, 2)
        status: varchar
    raw_product_costs:
      +column_types:
        stock_code: varchar
        supplier_id: varchar
        valid_from: date
        valid_to: date
        unit_cost: decimal(12, 4)
        carton_size: integer
    raw_products:
      +column_types:
        stock_code: varchar
        description: varchar
        item_type: varchar
        category: varchar
        supplier_id: varchar
        list_price: decimal(12, 2)
    raw_reporting_period:
      +column_types:
        first_day: date
        last_day: date
    raw_return_inspections:
      +column_types:
        credit_note_no: varchar
        line_no: integer
        requested_on: date
        received_on: date
        reason_code: varchar
        note: varchar
        grade: varchar
    raw_suppliers:
      +column_types:
        supplier_id: varchar
        origin_country: varchar
        currency: varchar
        freight_rate: decimal(5, 3)
        duty_rate: decimal(5, 3)
    raw_tracking_events:
      +column_types:
        carrier: varchar
        tracking_no: varchar
        scan_code: varchar
        scan_text: varchar
        file_date: date
        scanned_at: timestamp
