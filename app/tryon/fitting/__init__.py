"""The fitting room: everything that the window knows and does, with no ImGui in it."""
