"""Units: cut the source into pieces that can be kept or dropped, and say what each one needs."""
