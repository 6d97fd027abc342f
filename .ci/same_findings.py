"""Exits 1 unless two report folders have the same statements, verdicts, witnesses and outcomes of checks."""

import json
import sys
from pathlib import Path


def findings(folder: str) -> dict[str, object]:
    claims = json.loads(Path(folder, "report.json").read_bytes())["claims"]
    return {
        claim["id"]: (
            [claim.get(key) for key in ("vars", "given", "show", "verdict", "witness")],
            {lane: outcome["status"] for lane, outcome in claim["checks"].items()},
        )
        for claim in claims
    }


first, second = map(findings, sys.argv[1:])
if differing := sorted(id for id in first | second if first.get(id) != second.get(id)):
    sys.exit(f"the reports differ on {', '.join(differing)}")
