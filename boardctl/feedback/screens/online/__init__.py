"""The screens and the menu's rows of online play."""
