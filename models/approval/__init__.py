"""Low et al.'s approval task, and the models of self-esteem in it."""
