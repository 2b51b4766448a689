"""Check a task on the flights, from the learner's own model and rows."""
