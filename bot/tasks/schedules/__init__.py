"""What recurs: reports, pushed to-dos, and the cron triggers of workflows."""
