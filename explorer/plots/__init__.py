"""HoloViews plots of results, to show, compose and restyle."""
