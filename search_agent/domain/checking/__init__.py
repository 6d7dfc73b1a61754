"""The rules of `check`: from anyone's text to claims, and from their rulings to a report."""
