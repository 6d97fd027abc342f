"""`python -m verify.library [ID…]` proves the lemmas whose certificate is missing or stale, and stores them."""

import json
import sys
import time

from verify import library
from verify.kernel.certificate import serialise
from verify.search.budget import NoProof, time_limit
from verify.search.script import prove_with_definedness

SECONDS_PER_LEMMA = 30


def build(only: list[str]) -> bool:
    stale = [name for name in library.lemmas() if library.established(name) is None]
    library.withheld.update(stale)
    complete = True
    for name in (name for name in stale if name in only or not only):
        claim, start = library.lemmas()[name], time.process_time()
        try:
            with time_limit(SECONDS_PER_LEMMA):
                certificate = serialise(prove_with_definedness(claim, library.lemmas()), claim.statement.formula)
        except NoProof as failure:
            print(f"{name}: not proved: {failure}")
            complete = False
            continue
        library.certificate_path(name).write_text(json.dumps(certificate, separators=(",", ":")) + "\n")
        library.withheld.remove(name)
        print(f"{name}: {len(certificate['steps'])} steps, {time.process_time() - start:.2f} s")
    return complete


if __name__ == "__main__":
    sys.exit(not build(sys.argv[1:]))
