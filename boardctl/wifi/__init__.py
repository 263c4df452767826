"""The hotspot, and joining a network, through NetworkManager."""
