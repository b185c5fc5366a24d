"""The list of lessons, and the rail that leads through one in the Lab."""
