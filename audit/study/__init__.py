"""The rules of an audit applied to its people, and what every analysis of them may need."""
