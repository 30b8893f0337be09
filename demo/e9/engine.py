"""What E9 does to its tables when someone submits a request."""

from datetime import datetime

import sqlalchemy as sa

from demo.e9 import schema
from demo.e9.company import TIMEZONE
from demo.e9.rows import stamp
from demo.e9.workflows import CREATORS_MANAGER, NAMED_PERSON

_operators, _requests = schema.workflow_currentoperator, schema.workflow_requestbase

_WAY_ON = sa.text("""
SELECT l.destnodeid, l.linkname, f.nodetype, d.type, p.objid
FROM workflow_nodelink l
JOIN workflow_flownode f ON f.nodeid = l.destnodeid
JOIN workflow_nodegroup g ON g.nodeid = l.destnodeid
JOIN workflow_groupdetail d ON d.groupid = g.id
LEFT JOIN workflow_hrmoperator p ON p.groupdetailid = d.id
WHERE l.nodeid = :node AND COALESCE(l.isreject, '0') <> '1'
""")


def submit(db: sa.Connection, request_id: int, person: int, remark: str) -> bool:
    """Moves the request to its next node. False if it is not waiting for this person."""
    of_request = _operators.c.requestid == request_id
    theirs = sa.and_(
        of_request, _operators.c.userid == person, _operators.c.usertype == 0, _operators.c.isremark == "0"
    )
    visit = db.execute(_operators.select().where(theirs)).first()
    if visit is None:
        return False
    now = datetime.now(TIMEZONE)
    request = db.execute(_requests.select().where(_requests.c.requestid == request_id)).one()
    way = db.execute(_WAY_ON, {"node": visit.nodeid}).one()
    staff = {row.id: row for row in db.execute(schema.hrmresource.select())}
    receiver = {NAMED_PERSON: way.objid, CREATORS_MANAGER: staff[request.creater].managerid}.get(
        way.type, request.creater
    )
    archived = way.nodetype == "3"
    keys = {"requestid": request_id, "workflowid": request.workflowid}

    db.execute(
        _operators.update().where(theirs).values(isremark="2", preisremark="0", viewtype=-2, **stamp("operate", now))
    )
    db.execute(_operators.update().where(of_request, _operators.c.userid == receiver).values(islasttimes=0))
    arrival = {"userid": receiver, "usertype": 0, "isremark": "4" if archived else "0", "islasttimes": 1, "viewtype": 0}
    place = {"nodeid": way.destnodeid, "workflowtype": visit.workflowtype, **keys, **stamp("receive", now)}
    db.execute(_operators.insert().values(**arrival, **place))
    db.execute(_operators.update().where(of_request).values(iscomplete=int(archived)))

    actor = {"operator": person, "operatortype": 0, "operatordept": staff[person].departmentid}
    step = {
        "nodeid": visit.nodeid,
        "destnodeid": way.destnodeid,
        "logtype": "0" if request.currentnodetype == "1" else "2",
    }
    db.execute(
        schema.workflow_requestlog.insert().values(remark=remark, **actor, **step, **keys, **stamp("operate", now))
    )
    left = {"lastoperator": person, "lastnodeid": visit.nodeid, "lastnodetype": request.currentnodetype}
    reached = {"currentnodeid": way.destnodeid, "currentnodetype": way.nodetype, "status": way.linkname}
    moved = _requests.update().where(_requests.c.requestid == request_id)
    db.execute(moved.values(**left, **reached, **stamp("lastoperate", now)))
    return True
