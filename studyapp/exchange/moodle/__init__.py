"""Moodle's question formats: GIFT, Aiken and XML."""
