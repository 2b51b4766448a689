"""What a trainer needs and a lesson does not say. It lives in notebooks/src/NN_name.toml."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache

from helpers._core.language import Translate, words_of
from helpers._core.paths import NOTEBOOKS
from helpers.lessons import Lesson


@dataclass(frozen=True)
class Teaching:
    """The keys of that file."""

    debrief: list[str]
    misconceptions: dict[str, str]  # what learners believe, and what to show them
    context: dict[str, str] = field(default_factory=dict)  # by exercise: what its vote relies on
    more_votes: list[str] = field(default_factory=list)  # besides the predictions and the choices
    titles: dict[str, str] = field(default_factory=dict)  # by the first words of an alt text
    handout: dict[str, str] = field(default_factory=dict)  # a glossary term, and its formula or ""

    def reworded(self, say: Translate) -> "Teaching":
        """The notes in another language. The keys of `titles` and `handout` stay English."""
        return replace(
            self,
            debrief=[say(question, "") for question in self.debrief],
            misconceptions={say(k, ""): say(v, "") for k, v in self.misconceptions.items()},
            context={key: say(text, "") for key, text in self.context.items()},
            titles={key: say(text, "") for key, text in self.titles.items()},
        )


def teaching(lesson: Lesson, say: Translate | None = None) -> Teaching:
    """The notes that stand beside this lesson's source, in the reader's language."""
    return _read(lesson).reworded(say or words_of(f"lessons/{lesson.id}"))


@cache
def _read(lesson: Lesson) -> Teaching:
    path = NOTEBOOKS / "src" / f"{lesson.name}.toml"
    try:
        return Teaching(**tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, TypeError, tomllib.TOMLDecodeError) as error:
        raise ValueError(f"Mend {path}, as docs/writing-a-lesson.md describes: {error}") from error
