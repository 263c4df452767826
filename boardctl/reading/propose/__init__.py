"""Which events are worth trying now, one kind of event to a file. Each yields longer stories."""
