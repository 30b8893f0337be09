def handle(args: str) -> str:
    return "余额 8800 元"
