"""A cast in your own Panda3D window: python examples/panda_cast.py"""

from direct.showbase.ShowBase import ShowBase

from greenroom import Stage
from greenroom.panda import StageNode

base = ShowBase()
stage = Stage.load("school_gate")
node = StageNode(stage, parent=base.render)
node.set_pos(0, 9, -1)


def act(task):
    stage.step(base.clock.dt)
    node.update()
    return task.cont


base.task_mgr.add(act)
base.run()
