"""Messages in and out: the inbox, the outbox, sending, and attachments."""
