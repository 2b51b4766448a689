"""The trainer's kit: slides, a handout and an answer key, all made from the stored lessons."""
