#!/bin/sh
# Spreads an evaluation over Ray. Needs the `ray` extra.
#
#   examples/ray_eval.sh          starts a cluster on this machine
#   examples/ray_eval.sh auto     joins the cluster that `ray start` began
set -eu

dataops eval --agent solver --task all --split test --episodes "${EPISODES:-100}" \
    --ray "${1:-local}" --log build/solver.jsonl --report build/solver.html
