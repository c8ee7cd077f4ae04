"""Turn a request into a job, a result into state, and state into what a view shows."""
