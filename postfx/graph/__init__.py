"""The render graph: passes record draws between render textures, and one executor runs them.

Declaration: what is fixed about a pass, which is its parameters and files.
Node: a pass at its place in a chain, for one frame, with its signals worked out. Its base, `Description`, answers
    questions about a pass.
Stage: a pass's `effect()` with its blend and rounding. A fused program's text depends on these alone.
RenderTexture: the name of a picture. It holds memory from its first draw until nothing refers to it.
VirtualTexture: a render texture that is not drawn yet, so that more stages can join its draw.
Draw, Read: one shader run into one target, and what one of its samplers reads. Effects, `blit`, imported shaders and
    conversions all become these.
Graph: a frame's draws in order. `FrameGraph` adds the conversions at both ends, by the source's `InputSettings`.
Layer: a named picture beside the frame. in_place.py puts it, or a signal that is made of several, where the picture
    now lies.
Warp: how a pass moved pixels, so that masks and points can follow.
FrameWindow: a pass's input in the frames around this one.
Executor: runs draws. Its `ResourceCache` owns the GL objects. With none, a graph is only listed, as for `explain()`.
Renderer: one chain at work on a run of frames. A `Caller` drives it for arrays, a `Film` for renders, and a `Session`
    for live runs.

A render begins `preroll` frames before a cut and reads `lookahead` frames past it. Both are sums of what the passes
and signals declare.
"""
