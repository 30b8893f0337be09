# What each skill reads, as its tests saw it. To rewrite: RECORD_NEEDS=1 pytest tests/e9
