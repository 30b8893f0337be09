"""Grants, as E9 stores them for documents and for the rows of modules."""

from demo.e9.rows import Row

PERSON, BRANCH, DEPARTMENT, ROLE, EVERYONE, JOB = range(1, 7)


def grant(kind: int, content: int = 1, lowest: int = 0, **more: object) -> Row:
    return {"type": kind, "content": content, "seclevel": lowest, "sharelevel": 1} | more


def to_role(role: int, from_level: int) -> list[Row]:
    """One grant for each level that qualifies: 0 department, 1 branch, 2 head office."""
    return [grant(ROLE, int(f"{role}{level}")) for level in range(from_level, 3)]
