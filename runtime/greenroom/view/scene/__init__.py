"""Drawing what stands in the 3D scene: the cast, the set and the furniture."""
