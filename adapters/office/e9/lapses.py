"""Whether a request still stands. Whoever asks may have no right to see it, so nothing else of it is read."""

from adapters.sql import Database

# One at its start node is a draft, unless it was submitted, returned or withdrawn before.
_STANDS = """
SELECT r.requestid FROM workflow_requestbase r
WHERE r.requestid = :id AND COALESCE(r.deleted, 0) = 0 AND COALESCE(r.currentstatus, -1) <> 1
  AND (r.currentnodetype <> '0' OR NOT EXISTS (
    SELECT 1 FROM workflow_requestlog l WHERE l.requestid = r.requestid AND l.logtype IN ('2', '3', 'r')))
"""


def has_lapsed(database: Database, request_id: int) -> bool:
    """True if it was deleted, revoked, or is back with its applicant."""
    return not database.query(_STANDS, id=request_id)
