version: 2
seeds:
  - name: raw_account_desks
    description: The CRM's history of which sales desk has each account.
  - name: raw_carrier_rates
    description: The carriers' weekly rate cards.
  - name: raw_closures
    description: Weekdays on which the warehouse was shut.
  - name: raw_countries
    description: Finance's list of countries, with their regions and VAT rates.
  - name: raw_credit_terms
    description: Credit control's history of each account's terms.
  - name: raw_customers
    description: Accounts from the CRM.
  - name: raw_disputes
    description: Invoices queried by customers.
  - name: raw_fx_rates
    description: The bank's daily file of closing rates.
  - name: raw_invoice_lines
    description: Document lines, as each channel's exporter sent them, with the exporter's release and the day of the export.
  - name: raw_invoices
    description: Document headers from the order system.
  - name: raw_parcels
    description: The packing benches' log of parcels despatched.
  - name: raw_payments
    description: Rows of the bank's and the card providers' statements.
  - name: raw_product_costs
    description: Suppliers' price lists, as keyed in by the buying team.
  - name: raw_products
    description: The order system's stock codes.
  - name: raw_reporting_period
    description: The period loaded.
  - name: raw_return_inspections
    description: The returns contractor's inspection reports.
  - name: raw_suppliers
    description: The buying team's list of suppliers.
  - name: raw_tracking_events
    description: Scans from the carriers' daily tracking files.
