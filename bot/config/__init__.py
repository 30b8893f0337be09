"""Settings, xiaoban.yaml and logging."""
