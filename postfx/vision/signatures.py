"""The shapes of a model file's inputs, which OpenCV does not tell. A side that is left open is 0."""

Shape = tuple[int, ...]


def is_tflite(data: bytes) -> bool:
    return data[4:8] == b"TFL3"


def input_shapes(data: bytes) -> list[Shape]:
    """Raises whatever its library does for a damaged file. Each is loaded only for a model of the user's own."""
    if is_tflite(data):
        import tflite

        graph = tflite.Model.GetRootAs(data).Subgraphs(0)
        return [tuple(graph.Tensors(index).ShapeAsNumpy().clip(0).tolist()) for index in graph.InputsAsNumpy()]
    import onnx

    graph = onnx.load_model_from_string(data).graph
    weights = {each.name for each in graph.initializer}  # old files list them among the inputs
    inputs = [each.type.tensor_type.shape for each in graph.input if each.name not in weights]
    return [tuple(max(side.dim_value, 0) for side in shape.dim) for shape in inputs]
