name: flights
version: "1.0.0"
profile: flights

flags:
  send_anonymous_usage_stats: false

models:
  flights:
    +materialized: table
