"""The Textual app. It only watches run folders; the work is done by another process."""
