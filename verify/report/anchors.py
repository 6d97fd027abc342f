"""Names for places in a page and for files, which are safe whatever a claim's id holds."""

import re
import unicodedata

MAX_LENGTH = 80


class Anchors:
    """Each key gets its own name, of ASCII letters, digits and hyphens. They differ even where case does not count."""

    def __init__(self) -> None:
        self.names: dict[tuple[object, ...], str] = {}
        self.taken: set[str] = set()
        self.repeats: dict[str, int] = {}

    def __call__(self, kind: str, name: str, *variant: object) -> str:
        key = (kind, name, *variant)
        if key not in self.names:
            words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", name).lower())
            stem = anchor = "-".join([kind, *words])[:MAX_LENGTH]
            while anchor in self.taken:
                self.repeats[stem] = self.repeats.get(stem, 1) + 1
                anchor = f"{stem}-{self.repeats[stem]}"
            self.taken.add(anchor)
            self.names[key] = anchor
        return self.names[key]
