"""A small policy that learns the cleaning starter tasks from their rewards."""

from dataops_env.learning.policy import Policy
from dataops_env.learning.training import Learner

__all__ = ["Learner", "Policy"]
