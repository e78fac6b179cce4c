"""Find the packages, whose folder is not named as their import. All else is in pyproject.toml."""

from setuptools import find_packages, setup

inner = [*find_packages("audit"), "templates"]
setup(packages=["fairness_audit", *(f"fairness_audit.{name}" for name in inner)])
