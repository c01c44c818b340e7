"""Where episodes are kept between steps, and within which limits."""
