"""Reading and writing tables, and the open data sets."""
