"""The engine behind claims, exercises, quizzes and self-tests. `exercises` holds the content."""
