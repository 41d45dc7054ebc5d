"""Chats: find the bulk in a list of messages, and compress it the same way each time it is sent."""
