"""The files of a report that are for people to read."""

from html import escape

from verify.results import Report


def rendered(report: Report) -> dict[str, str]:
    """The text of each file, by its path in the report's folder."""
    rows = "\n".join(f"{result.id}: {result.verdict}" for result in report)
    return {"index.html": f"<!doctype html><pre>{escape(rows)}</pre>", "report.md": rows}
