spec_version: 1
name: dataops_env
version: 0.1.0
description: Data cleaning and pipeline debugging environments for agents
type: space
runtime: fastapi
app: server.app:app
port: 8000
validation:
  reward:
    # Of one step, in any mode: `shaped` can lose the whole outcome at once.
    range: [-1.0, 1.0]
    oracle_tolerance: 0.0
    floor_margin: 0.1
  resources:
    cpu: 2.0
    memory_mb: 4096
    disk_mb: 2048
    episode_timeout_s: 300.0
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
  types:
    tags: [data-cleaning, pipeline-debugging, sql]
