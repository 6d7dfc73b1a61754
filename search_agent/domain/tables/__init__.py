"""Tables in which each cell has its quote, and the charts that are drawn from them."""
