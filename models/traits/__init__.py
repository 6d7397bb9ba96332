"""Elder et al.'s trait network and task, and the models of learning over it."""
