"""The window around the docks: actions, menus, toolbars, files and dialogs."""
