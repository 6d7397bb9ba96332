"""Everything a person sees: pages, plots, the report and the command line."""
