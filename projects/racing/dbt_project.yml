name: racing
version: "1.0.0"
config-version: 2
profile: racing

model-paths: [models]
seed-paths: [seeds]
test-paths: [tests]

flags:
  send_anonymous_usage_stats: false

models:
  racing:
    +materialized: table
