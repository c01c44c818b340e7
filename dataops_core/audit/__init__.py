"""What an audit check is given and what it answers, so that a family can write its own."""
