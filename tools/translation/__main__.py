"""Bring the catalogues in step with the English, and list what is left to translate.

Usage: python -m tools.translation [CODE]. A new code, such as "es", starts a new language.
"""

import argparse
import sys

from babel import localedata

from helpers._core.language import ENGLISH, languages
from tools.translation.catalogues import path_of, update
from tools.translation.faults import faults
from tools.translation.sources import NAMES, english

MOST_LISTED = 10  # entries of one catalogue


def main() -> None:
    """Update every catalogue, and fail if any entry needs a translator."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", metavar="CODE")
    code = parser.parse_args().language
    if code and (code == ENGLISH or not code.islower() or not localedata.exists(code)):
        parser.error(f'{code!r} is not the code of another language, such as "es".')

    chosen = [code] if code else [language for language in languages() if language != ENGLISH]
    n_faults = 0
    for language in chosen:
        for name in NAMES:
            source = english(name)
            problems = list(faults(update(language, name, source), source))
            if problems:
                print(path_of(language, name), *problems[:MOST_LISTED], sep="\n  ")
            if len(problems) > MOST_LISTED:
                print(f"  and {len(problems) - MOST_LISTED} more")
            n_faults += len(problems)
    if n_faults:
        sys.exit(f"Entries that need a translator: {n_faults}.")


if __name__ == "__main__":
    main()
