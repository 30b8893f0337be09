_WORDS = {
    "账号": ("密码", "账号", "帐号", "登录", "权限", "锁定"),
    "网络": ("vpn", "wifi", "wi-fi", "网络", "断网", "上网", "网线"),
    "设备": ("打印", "投影", "电脑", "显示器", "键盘", "鼠标", "开机", "硒鼓"),
    "软件": ("软件", "安装", "邮箱", "系统", "erp", "excel"),
    "行政": ("空调", "门禁", "工位", "灯", "漏水", "会议室"),
}


def handle(title: str) -> str:
    hits = {category: sum(word in title.lower() for word in words) for category, words in _WORDS.items()}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else "其他"
