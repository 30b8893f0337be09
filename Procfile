release: xiaoban migrate
web: xiaoban web --host "${HOST:-0.0.0.0}"
worker: xiaoban worker
clock: xiaoban clock
gateway: xiaoban gateway
