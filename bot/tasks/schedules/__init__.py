"""What happens by the clock: reports, reminders, watches, and the cron triggers of workflows."""
