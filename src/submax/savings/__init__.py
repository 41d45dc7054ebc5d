"""`submax savings`: replay recorded chats, to see what each setting would save and lose."""
