"""The models, their fitting and their data. Numbers only: nothing here draws."""
