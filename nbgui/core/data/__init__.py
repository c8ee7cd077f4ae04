"""Tables of cells, their values, and the rows chosen from them."""
