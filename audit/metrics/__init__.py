"""What is measured of a group: definitions, their arithmetic, and the route through Fairlearn."""
