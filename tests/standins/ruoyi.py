"""RuoYi-Vue: every answer is HTTP 200, a list has `rows` and `total`, and a page past the end repeats the last."""

import uuid

from flask import Flask, request


class RuoYi:
    def __init__(self):
        self.password, self.captcha = "ruoyi-password", False
        self.tokens, self.logins, self.notices, self.asked = set(), 0, [], []
        self.users = [
            {
                "userId": number,
                "userName": f"user{number}",
                "nickName": f"用户{number}",
                "dept": {"deptName": "研发部"},
                "status": "1" if number % 50 == 0 else "0",
                "phonenumber": "13800000000",
            }
            for number in range(1, 231)
        ]
        self.app = Flask(__name__)
        self.app.before_request(self._check_token)
        self.app.post("/login")(self._log_in)
        self.app.get("/system/user/list")(self._list)
        self.app.get("/system/user/<int:number>")(self._user)
        self.app.post("/system/notice")(self._post_notice)

    def _check_token(self):
        if request.path == "/login":
            return None
        self.asked.append((request.method, request.path, dict(request.args)))
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            return {"code": 401, "msg": f"请求访问：{request.path}，认证失败，无法访问系统资源"}
        return None

    def _log_in(self):
        self.logins += 1
        if self.captcha:
            return {"code": 500, "msg": "验证码已失效"}
        if request.json != {"username": "xiaoban", "password": self.password}:
            return {"code": 500, "msg": "用户不存在/密码错误"}
        self.tokens.add(token := uuid.uuid4().hex)
        return {"code": 200, "msg": "操作成功", "token": token}

    def _list(self):
        asked = request.args
        found = [user for user in self.users if asked.get("userName", "") in user["userName"]]
        found = [user for user in found if asked.get("status") in (None, user["status"])]
        size = asked.get("pageSize", 10, int)
        start = min(asked.get("pageNum", 1, int) - 1, max(len(found) - 1, 0) // size) * size
        return {"code": 200, "msg": "查询成功", "total": len(found), "rows": found[start : start + size]}

    def _user(self, number):
        return {"code": 200, "msg": "操作成功", "data": self.users[number - 1]}

    def _post_notice(self):
        self.notices.append(request.json["noticeTitle"])
        return {"code": 200, "msg": "操作成功"}
