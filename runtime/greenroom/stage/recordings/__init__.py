"""Recording a performance, and playing the recording again."""
