"""The page at /lite: one static file that plays the starter tasks and data sets over /ws."""

from pathlib import Path

LITE_PAGE = Path(__file__).with_name("lite.html")
