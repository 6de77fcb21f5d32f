"""The CronJob controller's decisions."""
