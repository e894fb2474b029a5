"""The frame store: frames, the signals that are worked out from them, and the threads that do so.

Picture, Frame: a decoded frame with its time, and the same as signals see it.
Signal: a node. It declares its `inputs`, the offsets at which it reads them, and its state, as `run_up`.
Plan: what follows from those declarations: how far each node reaches, and whether it can run ahead.
FrameStore: the frames at one place in a chain, and each result by node and frame number. Nothing else evicts. The
    input's store holds one for each pass at which a signal looks again.
Scheduler: runs the nodes that the last frame asked for on a pool of threads, each once its inputs are there. The
    drawing thread takes on what no other has begun. A live run waits for it up to a deadline.
Handoff: results that depend on all earlier frames, worked out first so that a render can be split.
"""
