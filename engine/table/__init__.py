"""A table as a value: seats, a phase and a clock. Only `step.step` changes one."""
