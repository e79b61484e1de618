"""The `film` camera, which sees a whole performance before it chooses any shot.

`survey` notes the performance, and `interest` says what matters at each moment. `coverage` offers setups, which `views`
looks through. `editing` finds the shots with the least `shot_costs` and `cut_costs`, and `takes` operates the camera.
"""
