"""Kingdee K3Cloud's web API: rows are arrays, an error sits in the only cell, and the filter really runs as SQL."""

import re
import sqlite3
import uuid

from flask import Flask, request

STUB = "/k3cloud/Kingdee.BOS.WebApi.ServicesStub"


class Kingdee:
    def __init__(self):
        self.secret, self.sessions, self.filters = "kingdee-secret", set(), []
        self.database = sqlite3.connect(":memory:", check_same_thread=False)
        self.database.executescript("""
            CREATE TABLE STK_Inventory (FID, FMaterialId_FNumber, FMaterialId_FName, FStockId_FName, FBaseQty);
            CREATE TABLE SAL_SaleOrder (FID, FBillNo, FDate, FCustId_FName, FDocumentStatus, FCloseStatus);
            INSERT INTO SAL_SaleOrder VALUES
                (1, 'XSDD000001', '2026-10-31T00:00:00', '华星科技', 'C', 'B'),
                (2, 'XSDD000002', '2026-11-30T18:00:00', 'O''Neil 贸易', 'B', 'A'),
                (3, 'XSDD000003', '2026-12-01T00:00:00', '华星科技', 'C', 'A');
        """)
        names = ["95%酒精", "95号汽油", *(f"螺栓 M{size}" for size in range(1100))]
        stock = [(n, f"1.01.{n:04}", name, ("上海仓", "北京仓")[n % 2], n + 1) for n, name in enumerate(names)]
        self.database.executemany("INSERT INTO STK_Inventory VALUES (?, ?, ?, ?, ?)", stock)
        self.app = Flask(__name__)
        self.app.post(f"{STUB}.AuthService.LoginByAppSecret.common.kdsvc")(self._log_in)
        self.app.post(f"{STUB}.DynamicFormService.ExecuteBillQuery.common.kdsvc")(self._query)

    def _log_in(self):
        session = uuid.uuid4().hex  # a refused login gets one too
        if request.json["appsecret"] != self.secret:
            return {"LoginResultType": 0, "Message": "第三方应用密钥不正确", "KDSVCSessionId": session}
        self.sessions.add(session)
        return {"LoginResultType": 1, "Message": None, "KDSVCSessionId": session}

    def _query(self):
        if request.headers.get("kdservice-sessionid") not in self.sessions:
            return _error(1, "会话信息已丢失，请重新登录")
        asked = request.json["data"]
        self.filters.append(asked["FilterString"])
        sql = "SELECT {FieldKeys} FROM {FormId} WHERE {test} ORDER BY {OrderString} LIMIT {Limit} OFFSET {StartRow}"
        sql = re.sub(r"(F\w+Id)\.F", r"\1_F", sql.format(test=asked["FilterString"] or "1", **asked))
        try:
            return self.database.execute(sql).fetchall()
        except sqlite3.Error as error:
            return _error(0, str(error))


def _error(code, message):
    status = {"ErrorCode": 500, "IsSuccess": False, "Errors": [{"Message": message}], "MsgCode": code}
    return [[{"Result": {"ResponseStatus": status}}]]
