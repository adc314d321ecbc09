"""The pictures to start from, and which of them are held out."""
