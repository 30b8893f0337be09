"""Durable tasks: workflows that run step by step on the job queue, and resume after any restart."""
