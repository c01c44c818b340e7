"""The real things that sources list. Their data and words decide what a seed gives."""

from data_cleaning_env.tasks.merge.domains.airports import AIRPORTS
from data_cleaning_env.tasks.merge.domains.foods import FOODS
from data_cleaning_env.tasks.merge.domains.products import PRODUCTS

DOMAINS = {"airports": AIRPORTS, "foods": FOODS, "products": PRODUCTS}
