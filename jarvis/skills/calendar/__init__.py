"""Calendars: files, feeds and CalDAV servers."""
