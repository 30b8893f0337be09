release: exec xiaoban migrate
web: exec xiaoban web --host "${HOST:-0.0.0.0}"
worker: exec xiaoban worker
clock: exec xiaoban clock
gateway: exec xiaoban gateway
