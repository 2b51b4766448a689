"""The engine behind claims, exercises, tasks and quizzes. Their content is in `exercises`."""
