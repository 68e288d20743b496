"""The process: serving, wiring, the log, registration with Discord, and the doctor."""
