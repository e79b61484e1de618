"""A scene and all that its file can hold: the cast, crowd, set, camera, roles and role-play cards."""
