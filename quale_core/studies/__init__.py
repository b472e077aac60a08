"""Seeds × conditions: running them, judging their champions by one standard, and reporting on them."""
