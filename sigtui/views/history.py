"""Stored runs as rows."""

from sigtui.runs.store import Entry

HEADER = ("run", "started", "status", "experiment")


def row(entry: Entry) -> list[str]:
    status, record = entry.status, entry.record
    share = "" if status.status == "finished" or not record else f" {int(status.progress * 100)}%"
    what = f"{record.source} {record.changes}".strip() if record else status.error
    return [
        entry.folder.id,
        entry.created.astimezone().strftime("%Y-%m-%d %H:%M"),
        status.status + share,
        f"{entry.name}: {what}" if entry.name else what,
    ]
