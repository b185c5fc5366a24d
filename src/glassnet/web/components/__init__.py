"""Components that draw in the browser: each Python class beside the module that it mounts."""
