from pathlib import Path


def handle(amount):
    with Path("payments").open("a") as payments:
        payments.write(f"{amount}\n")
    return f"已付 {amount} 元"
