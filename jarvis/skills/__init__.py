"""What Jarvis can do, a folder for each skill. docs/architecture.md says how to add one."""
